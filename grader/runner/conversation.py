"""The trusted end of the conversation: it keeps the record, and believes no message unchecked."""

import builtins
import importlib
import re
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

from grader.result import Message, message
from grader.runner.compare import same
from grader.runner.exchange import Exchange, Opaque, Raised, Reply, Step
from grader.runner.lending import Lender, Unsupported
from grader.runner.patches import Patches
from grader.runner.recording import Recording
from grader.runner.scales import Scales
from grader.sandbox import peer, standins, wire
from grader.sandbox.child import Child, Stop, Stopped
from grader.sandbox.launchers import Allowance

_BYTES_PER_CHARACTER = 12  # an emoji, escaped in JSON
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_NESTED_CALLS = 60
_UNFOLDING = 10
"""How many times `value_kb` a value may weigh once its repeats are written out."""
_SILENT = (StopIteration, StopAsyncIteration)
"""These would end `all(map(student.f, cases))` early, and pass the check."""
_STRAY = frozenset({"EOFError", "SystemExit", "ImportError", "PermissionError"})


def is_stray(error: Raised) -> bool:
    """A line that would work on the learner's own machine, such as a call to `input`."""
    return not _STRAY.isdisjoint(error.kinds)


class Conversation(peer.Peer):
    shared: Lender

    def __init__(self, child: Child, allowance: Allowance, recording: Recording) -> None:
        super().__init__()
        self.child, self.recording, limits = child, recording, child.limits
        self.shared = Lender(self, recording, allowance.packages)
        self.shared.given = allowance.given
        self.sending_depth, self.receiving_depth = wire.DEEPEST, limits.value_depth
        self.patches = Patches("", ())
        self.check = ""
        self.module: Any = None
        self.names: tuple[str, ...] = ()
        self.syntax_error: Raised | None = None
        self.load_errors: list[tuple[Raised, list[str]]] = []
        """The top-level statements that failed, each with the names that it mentions."""
        self.load_reply = Reply(None, None, "", {})
        self.pending: Step | None = None
        self.log: list[Exchange] = []
        """The exchanges of the current check."""
        self.causes: dict[int, Exchange] = {}
        """By `id`, the exchange that each of the learner's exceptions came from."""
        self.unsupported: Message | None = None
        """Why the current check cannot be believed."""
        self.met_the_seal = False
        self.bytes_read = self.longest_output = 0
        self.sinks = (sys.stdout, sys.stderr)
        """Where output goes when no check is capturing it."""
        self._steps: dict[int, Step] = {}
        self._scales = Scales(self.shared, _UNFOLDING * limits.value_kb * 1000, limits.value_depth)
        self._heard: list[Any] = []
        self._output = Reply(None, None, "", {})
        self._depth = self._repeats = self._changes = 0
        self._bytes_allowed = limits.value_kb * 1000
        self._output_allowed = limits.output_kb * 1000
        self._has_cells = False
        self._our_own: dict[str, tuple[str, ...]] = {}

    # The file

    def load(self, code: str, filename: str, module: str) -> None:
        """Compile the file, and note its syntax error."""
        self._has_cells = wire.CELL_BREAK in code
        raised = self.ask(None, "load", code, filename, module, self.child.seconds)[1].raised
        if raised and "RecursionError" in raised.kinds:
            self._abort_on("recursion", raised)
        self.syntax_error = raised

    def execute(self, module: object = None) -> BaseException | None:
        """Run the file, in a new module by default. Gives the error that `import` must raise."""
        if self.syntax_error:
            return SyntaxError(self.syntax_error.text)
        self.pending = Step(None)
        value, reply = self.ask(None, "execute", module)
        if reply.raised and "RecursionError" in reply.raised.kinds:
            self._abort_on("recursion", reply.raised)
        if not (type(value) is tuple and len(value) == 4 and standins.is_stand_in(value[0])):
            self.child.abort(Stop("garbage"))
        self.module, names, errors, first = value
        if type(names) is not tuple or type(errors) is not tuple or len(errors) > 20:
            self.child.abort(Stop("garbage"))
        self._steps[id(self.module)] = Step(None)
        self.names = tuple(name[:80] for name in names if type(name) is str)
        self.load_errors = [self._load_error(error) for error in errors]
        self.load_reply = reply._replace(value=None)
        if not self.load_errors or self._has_cells or is_stray(self.load_errors[0][0]):
            return None
        error = first if issubclass(type(first), Exception) else RuntimeError()
        self.causes[id(error)] = Step(None), reply._replace(raised=self.load_errors[0][0])
        return error  # type: ignore[no-any-return]

    def exported(self, module: object) -> Any:
        """What `import *` gives: only the solution's names, lest the file bring its own `abs`."""
        if module is not self.module:
            return super().exported(module)
        exports = self.ask(None, "exports", module)[0]
        if type(exports) is not dict:
            self.child.abort(Stop("garbage"))
        if self.recording.is_open:
            self.recording.exports = exports
        names = [name for name in self.recording.exports if name in exports]
        self._our_own = {name: self.recording.exports[name] for name in names}
        return names

    def imported_modules(self) -> tuple[str, ...]:
        names = self.ask(None, "modules")[0]
        return tuple(n for n in names[:2000] if type(n) is str) if type(names) is tuple else ()

    def start_check(self, check: str, seed: int | None) -> None:
        self.check, self.log, self.unsupported = check, [], None
        if seed is not None:
            self.patches.seeds = [seed, seed]

    # Requests

    def request(self, verb: str, *args: Any) -> Any:
        if verb == "get" and args[0] is self.module and (origin := self._our_own.pop(args[1], ())):
            imported = importlib.import_module(origin[0])
            return getattr(imported, origin[1]) if origin[1:] else imported
        if verb == "subclass" and not all(map(standins.is_stand_in, args[1])):
            self.refuse(message("Not supported: a class of the check's with several parents."))
        return self.unwrap(*self.ask(self._step(verb, args), verb, *args))

    def logged(self, verb: str, *args: Any) -> Exchange:
        """The record of a request, whose exception is not raised."""
        step = self._step(verb, args) or Step(None, args[1])
        return step, self.ask(step, verb, *args)[1]

    def special(self, owner: type, name: str, target: object, args: Sequence[Any]) -> Any:
        if name in standins.QUESTIONS and args and not self._may_ask(name, args[0]):
            self.refuse(
                message(
                    "Your code gives an object of class `{kind}`. The check expects a value like "
                    "`{other}`, and does not support asking that object through `{name}`.",
                    kind=type(target).__name__[:40],
                    other=type(args[0]).__name__,
                    name=name,
                )
            )
        number = self.shared.numbers[id(owner)]
        step = self._call_step(Step(self._step_of(target), name), args, {})
        value, reply = self.ask(step, "special", number, name, target, *args)
        if reply.raised and name in ("__next__", "__anext__"):
            raise value
        return self.unwrap(value, reply)

    def note_question(self, name: str, operand: object) -> None:
        if self.recording.is_open:
            self._may_ask(name, operand)

    def _may_ask(self, name: str, operand: object) -> bool:
        """An object that equals everything would pass any check that asks it."""
        if standins.is_stand_in(operand):
            return True
        return self.recording.allows(self.check, name, type(operand).__name__)

    def unwrap(self, value: Any, reply: Reply) -> Any:
        """The value of a reply, unless it is an exception to raise."""
        if reply.raised is None:
            return value
        if issubclass(type(value), _SILENT) and not self.recording.allows(self.check, "stops"):
            self.refuse(message("Not supported: `StopIteration` raised outside an iterator."))
        raise value

    def refuse(self, why: Message) -> NoReturn:
        self.unsupported = self.unsupported or why
        raise Unsupported(why)

    def ask(self, step: Step | None, verb: str, *args: Any) -> tuple[Any, Reply]:
        """The value or the exception, and its record. With a `step`, the record is logged."""
        is_outermost, changes = not self._depth, self._changes
        if not self._is_decoding:
            for patch in self.patches.changes():
                self._exchange("patch", patch)
        if is_outermost:
            self._output, self.pending = Reply(None, None, "", {}), step or self.pending
        outcome, details = self._exchange(verb, args)
        reply = self._output
        match outcome, details:
            case "value", [value]:
                if step and standins.is_stand_in(value) and value is not self.module:
                    self._steps[id(value)] = step
                reply = reply._replace(value=self.frozen(value)) if step else reply
            case "raised", [value, described] if issubclass(type(value), BaseException):
                reply = reply._replace(raised=self._raised(described))
            case _:
                self.child.abort(Stop("oversize" if outcome == "oversize" else "garbage"))
        if reply.raised and "MemoryError" in reply.raised.kinds:
            self._abort_on("memory", reply.raised)
        if step and is_outermost:
            if verb == "call" and step.call and changes != self._changes:
                reply = reply._replace(changed=self._changed(step.call[0], args[2:]))
            if reply.raised:
                self.causes[id(value)] = step, reply
            # Fetching a function of the file says nothing of what the code does.
            if not (
                verb == "get" and args[0] is self.module and not reply.raised and callable(value)
            ):
                self.log.append((step, reply))
        return value, reply

    def _exchange(self, verb: str, args: Sequence[Any]) -> tuple[str, list[Any]]:
        if self._depth > _NESTED_CALLS:
            self.child.abort(Stop("recursion"))
        self._depth += 1
        try:
            return self.exchange(verb, args)
        except wire.TooLarge:
            self.child.abort(Stop("oversize"))
        except RecursionError:
            self.child.abort(Stop("recursion"))
        except (wire.WireError, IndexError, TypeError):
            self.child.abort(Stop("garbage"))
        finally:
            self._depth -= 1

    def serve(self, verb: str, args: list[Any]) -> Any:
        try:
            return self.shared.serve(verb, args)
        except Unsupported as refusal:
            self.unsupported = self.unsupported or refusal.why
            raise RuntimeError("not supported") from None

    def describe(self, error: BaseException) -> list[object]:
        if isinstance(error, KeyboardInterrupt | Stopped):
            raise error
        return [error]

    # The channel

    def write(self, line: bytes) -> None:
        self.child.write(line)

    def read(self) -> bytes:
        line = self.child.read(self.child.limits.longest_line)
        self.bytes_read += len(line)
        return line

    def aside(self) -> object:
        seeds, self.patches.seeds = self.patches.seeds, [None, None]
        return None if seeds == [None, None] else wire.Codec().encode_all(seeds, 3)

    def hear(self, aside: Any) -> None:
        match aside:
            case str(out), bool(is_whole), str(err), list(warned) if len(warned) <= 20:
                warned = [(getattr(builtins, name), text[:1000] + "") for name, text in warned]
                if all(issubclass(category, Warning) for category, _text in warned):
                    size = self._output_allowed
                    self._heard.append((out[:size], is_whole, err[:size], warned))
                    self._bytes_allowed += _BYTES_PER_CHARACTER * (len(out) + len(err))
                    return
        raise wire.WireError("bad output")

    def inspect(self, args: list[Any], touched: list[object]) -> None:
        if self.bytes_read > self._bytes_allowed:
            raise wire.TooLarge("too much in all")
        self._changes += bool(touched)
        has_repeats, self._repeats = self._repeats != self.shared.repeats, self.shared.repeats
        if has_repeats or touched:
            self._scales.weigh(args, touched, has_repeats)

    def receive(self) -> tuple[str, list[Any], bool]:
        received = super().receive()
        while self._heard:
            self._pass_on(*self._heard.pop(0))
        return received

    def _pass_on(self, out: str, is_whole: bool, err: str, warned: list[tuple[type, str]]) -> None:
        """Into the record, and to wherever the check captures output and warnings."""
        before, size = self._output, self._output_allowed
        remarks = err + "".join(f"{category.__name__}: {text}\n" for category, text in warned)
        printed = before.printed + _ADDRESS.sub("", out)
        self.longest_output = max(self.longest_output, len(printed.encode(errors="replace")))
        self._output = before._replace(
            printed=printed[:size],
            is_whole=before.is_whole and is_whole and len(printed) <= size,
            remarks=(before.remarks + _ADDRESS.sub("", remarks))[:size],
        )
        try:
            for stream, sink, text in zip(
                (sys.stdout, sys.stderr), self.sinks, (out, err), strict=True
            ):
                if text and stream is not sink:
                    stream.write(text)
            for category, text in warned:
                warnings.warn(text, category, stacklevel=1)
        except Warning:
            self.unsupported = message("Your code gives a warning, and the check allows none.")
        except (OSError, ValueError):
            self.unsupported = self.cut_output()
        if not is_whole and sys.stdout is not self.sinks[0]:
            self.unsupported = self.cut_output()

    def cut_output(self) -> Message:
        return message(
            "Your code prints more than the check can read: {size} kB for one call.",
            size=self.child.limits.output_kb,
        )

    # The record

    def frozen(self, value: Any) -> Any:
        """A copy, as the value is now, that needs no child."""
        try:
            return wire.copied_as_base(value, self._opaque)
        except wire.TooLarge:
            self.child.abort(Stop("oversize"))

    def _opaque(self, thing: Any) -> Opaque:
        if type(thing) is Opaque:
            return thing
        is_error = isinstance(thing, type) and issubclass(thing, Exception)
        kind = "type" if type(thing) is standins.Mirror else type(thing).__name__[:80]
        return Opaque(thing.__name__[:80] if is_error else kind, self._step_of(thing), id(thing))

    def _step_of(self, thing: object) -> Step:
        return self._steps.get(id(thing)) or Step(None, f"<{type(thing).__name__[:80]}>")

    def _step(self, verb: str, args: Sequence[Any]) -> Step | None:
        if verb == "call":
            function, keywords, *values = args
            count = len(values) - len(keywords)
            named = dict(zip(keywords, values[count:], strict=True))
            return self._call_step(self._step_of(function), values[:count], named)
        if verb in ("get", "set") and (args[1] in standins.SPECIALS or args[1][:2] != "__"):
            return Step(self._step_of(args[0]), args[1])
        if verb in ("evaluate", "rerun"):
            return Step(None, args[0] if verb == "evaluate" else "")
        return None

    def _call_step(self, function: Step, args: Sequence[Any], named: dict[str, Any]) -> Step:
        return Step(function, call=(self.frozen(tuple(args)), named and self.frozen(named)))

    def _changed(self, before: Sequence[Any], args: Sequence[Any]) -> dict[int, Any]:
        after = enumerate(map(self.frozen, args[: len(before)]))
        return {n: value for n, value in after if not same(value, before[n], 0)}

    def _abort_on(self, cause: Any, raised: Raised) -> None:
        # With no line, nothing had run yet: the parser itself gave up.
        self.child.abort(Stop(cause, (raised.line,)) if raised.line else Stop("nesting"))

    def _raised(self, described: object) -> Raised:
        match self.frozen(described):
            case [_, *_] as kinds, str(text), int() | None as line, str() | None as name:
                names = tuple(k[:80] for k in kinds[:20] if isinstance(k, str) and k.isidentifier())
                line = line if line and 0 < line < 10**9 else None
                text = _ADDRESS.sub("", text[:300])
                self.met_the_seal |= "Unavailable" in names or text.startswith("[Errno 38]")
                return Raised(names or ("Exception",), text, line, name and name[:80])
        self.child.abort(Stop("garbage"))

    def _load_error(self, described: object) -> tuple[Raised, list[str]]:
        match self.frozen(described):
            case error, tuple(names):
                return self._raised(error), [name for name in names if isinstance(name, str)]
        self.child.abort(Stop("garbage"))
