"""The learner's module and objects as checks see them: get, set and call, and nothing more."""

import builtins
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.sandbox.child import Child, Stop
from grader.sandbox.wire import ERROR_CLASS, Ref

Call = tuple[tuple[Any, ...], dict[str, Any]]
_BYTES_PER_CHARACTER = 12  # an emoji, escaped in JSON
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


class Raised(NamedTuple):
    """An exception in the learner's code."""

    kinds: tuple[str, ...]
    """Its class's name, then those of the ancestors."""
    text: str
    line: int | None
    name: str | None
    """The name that a NameError, AttributeError or ImportError is about."""


class Reply(NamedTuple):
    value: Any
    raised: Raised | None
    printed: str
    changed: dict[int, Any]
    """The arguments that the call modified, by position, as it left them."""


class Step(NamedTuple):
    """How a value was reached, as in `Layer(3, 2).weights`."""

    parent: "Step | None"
    name: str = ""
    call: Call | None = None


class LearnerError(Exception):
    """The learner's exception, raised again in the check."""

    def __init__(self, raised: Raised) -> None:
        self.raised = raised

    def __str__(self) -> str:
        return self.raised.text


class Handle:
    """Stands for an object in the child. Its own fields stay out of the way of that object's."""

    __slots__ = ("_talk_", "_ref_", "_step_")
    _talk_: "Conversation"
    _ref_: Ref
    _step_: Step

    def __init__(self, talk: "Conversation", ref: Ref) -> None:
        object.__setattr__(self, "_talk_", talk)
        object.__setattr__(self, "_ref_", ref)
        object.__setattr__(self, "_step_", Step(None, f"<{ref.kind}>"))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # NumPy and pytest probe for special methods
            raise AttributeError(name)
        talk = self._talk_
        if self is talk.module and name in talk.callables:
            return talk.callables[name]
        return talk.unwrap(talk.get(self, name))

    def __setattr__(self, name: str, value: object) -> None:
        talk = self._talk_
        talk.callables.pop(name, None)
        talk.unwrap(talk.ask(Step(self._step_, name), "set", self, name, value))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._talk_.unwrap(self._talk_.call(self, [(args, kwargs)])[0])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Handle) and other._ref_.number == self._ref_.number

    def __hash__(self) -> int:
        return self._ref_.number

    def __repr__(self) -> str:
        return f"<{self._ref_.kind}>"


class Conversation:
    """The requests to one child. Every reply is checked for shape before it is believed."""

    def __init__(self, child: Child) -> None:
        self.child = child
        self.module = _named(Handle(self, Ref(0, "module")), Step(None))
        self.callables: dict[str, Any] = {}
        self.names: tuple[str, ...] = ()
        self.load_errors: list[tuple[Raised, list[str]]] = []
        """The top-level statements that failed, each with the names that it mentions."""
        self.load_output = ""
        self.pending: Step | None = None
        self.log: list[tuple[Step, Reply]] = []
        """The exchanges of the current check."""
        self._bytes_allowed = child.limits.value_kb * 1000
        self._error_classes: dict[str, type[LearnerError]] = {}

    def load(self, code: str, filename: str) -> Raised | None:
        """Run the file. Gives its syntax error, if it has one."""
        reply = self.ask(Step(None), "load", code, filename, self.child.seconds)
        self.load_output = reply.printed
        if reply.raised:
            if "RecursionError" in reply.raised.kinds:
                self._abort_on("recursion", reply.raised)
            return reply.raised
        match reply.value:
            case dict(callables), list(others), list(errors) if len(errors) <= 20:
                self.names = tuple(n[:80] for n in (*callables, *others) if isinstance(n, str))
                self.callables = {
                    n: _named(v, Step(None, n)) for n, v in callables.items() if type(n) is str
                }
                self.load_errors = [self._load_error(error) for error in errors]
                return None
        self.child.abort(Stop("garbage"))

    def start_check(self, seed: int) -> None:
        self.log = []
        self.child.send(["seed", seed], _refer)

    def get(self, owner: Handle, name: str) -> Reply:
        return self.ask(Step(owner._step_, name), "get", owner, name)

    def call(self, function: Handle, calls: Sequence[Call]) -> list[Reply]:
        """Several calls cost one round trip."""
        self.child.send(
            ["call", function, [[[*args], kwargs or None] for args, kwargs in calls]], _refer
        )
        return [self._receive(Step(function._step_, call=call)) for call in calls]

    def ask(self, step: Step, *request: object) -> Reply:
        self.child.send(list(request), _refer)
        return self._receive(step)

    def unwrap(self, reply: Reply) -> Any:
        """The reply's value. Its exception, if any, is raised so that `pytest.raises` knows it."""
        if reply.raised is None:
            return reply.value
        bases: list[type] = []
        for kind in reply.raised.kinds[:10]:
            if not hasattr(builtins, kind):
                bases.append(self._error_class(kind))
            elif _may_be_mirrored(known := getattr(builtins, kind)):
                bases += (LearnerError, known)
                break
        bases = list(dict.fromkeys(bases)) or [LearnerError]
        raise type(reply.raised.kinds[0], tuple(bases), {})(reply.raised)

    def _receive(self, step: Step) -> Reply:
        self.pending = step
        match self.child.receive(self._resolve):
            case "oversize", _, _, _:
                self.child.abort(Stop("oversize"))
            case ("value" | "raised") as outcome, payload, str(printed), (dict() | None) as changed:
                printed = printed and _ADDRESS.sub(
                    "", printed[: self.child.limits.output_kb * 1000]
                )
                changed = changed or {}
                if outcome == "value":
                    reply = Reply(_named(payload, step), None, printed, changed)
                else:
                    reply = Reply(None, self._raised(payload), printed, changed)
            case _:
                self.child.abort(Stop("garbage"))
        self._bytes_allowed += _BYTES_PER_CHARACTER * len(printed)  # output has its own limit
        if self.child.bytes_read > self._bytes_allowed:
            self.child.abort(Stop("oversize"))
        if reply.raised and "MemoryError" in reply.raised.kinds:
            self._abort_on("memory", reply.raised)
        self.log.append((step, reply))
        return reply

    def _abort_on(self, cause: Any, raised: Raised) -> None:
        # With no line, nothing had run yet: the parser itself gave up.
        self.child.abort(Stop(cause, (raised.line,)) if raised.line else Stop("nesting"))

    def _raised(self, payload: object) -> Raised:
        match payload:
            case [_, *_] as kinds, str(text), int() | None as line, str() | None as name:
                names = tuple(k[:80] for k in kinds[:20] if isinstance(k, str) and k.isidentifier())
                line = line if line and 0 < line < 10**9 else None
                text = _ADDRESS.sub("", text[:300])
                return Raised(names or ("Exception",), text, line, name and name[:80])
        self.child.abort(Stop("garbage"))

    def _load_error(self, payload: object) -> tuple[Raised, list[str]]:
        match payload:
            case error, list(names):
                return self._raised(error), [name for name in names if isinstance(name, str)]
        self.child.abort(Stop("garbage"))

    def _resolve(self, ref: Ref) -> object:
        name = ref.kind.removeprefix(ERROR_CLASS)
        return self._error_class(name) if name != ref.kind else Handle(self, ref)

    def _error_class(self, name: str) -> type[LearnerError]:
        if name not in self._error_classes:
            self._error_classes[name] = type(name, (LearnerError,), {})
        return self._error_classes[name]


def _may_be_mirrored(kind: object) -> bool:
    # A StopIteration would end `all(map(student.f, cases))` in silence, and pass the check.
    return (
        isinstance(kind, type)
        and issubclass(kind, Exception)
        and kind.__name__ not in ("StopIteration", "StopAsyncIteration", "ExceptionGroup")
    )


def _named(value: Any, step: Step) -> Any:
    if type(value) is Handle:
        object.__setattr__(value, "_step_", step)
    return value


def _refer(value: object) -> Ref:
    if not isinstance(value, Handle):
        raise TypeError(
            f"a {type(value).__name__} cannot be passed to the learner's code: pass plain data, "
            "one of the learner's objects, or remote('lambda x: ...')"
        )
    return value._ref_
