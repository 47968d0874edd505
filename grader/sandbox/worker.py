"""The child: loads one learner's file, then answers requests about it.

Nothing here is trusted. The learner's code can rewrite all of it, and gains only the power to
send other plain data.

    request                             replies
    "load", code, file name, seconds    one: (functions and classes, other names, errors)
    "seed", number                      none
    "get", object, name                 one
    "set", object, name, value          one
    "call", function, [[args, kwargs]]  one for each call
    "rerun", {name: value}              one: a new module
    "evaluate", expression              one

A reply is `[outcome, payload, printed text, {position: changed argument}]`. An empty
dictionary is sent as null.
"""

import __future__

import _ast
import builtins
import contextlib
import faulthandler
import importlib
import io
import os
import random
import sys
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import Any, NoReturn

from grader.limits import Limits
from grader.sandbox import wire
from grader.sandbox.wire import ERROR_CLASS, FILENAME, REPLY_DEPTH, Ref

_IMMUTABLE = (int, float, str, type(None))


class Output(io.TextIOBase):
    """Stands for stdout and stderr. Keeps the start of what is printed, and drops the rest."""

    encoding = "utf-8"

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.text = ""

    def write(self, text: str) -> int:
        if len(self.text) < self.capacity:
            self.text += text[: self.capacity - len(self.text)]
        return len(text)

    def reconfigure(self, **settings: object) -> None:
        """Windows users call this to print accents."""

    def take(self) -> str:
        text, self.text = self.text, ""
        return text


class _Modules(dict[str, Any]):
    """Globals in which a module's name is enough to import it."""

    def __missing__(self, name: str) -> object:
        return getattr(builtins, name, None) or importlib.import_module(name)


class Worker:
    def __init__(self, requests: int, replies: int, limits: Limits, *, own_clock: bool) -> None:
        """With `own_clock`, the child ends itself when its time is up."""
        # All that can be is done here, once, and not after each fork.
        self.requests = open(requests, "rb", closefd=False)  # noqa: SIM115
        self.replies, self.limits = replies, limits
        self.own_clock = own_clock
        self.module = ModuleType("exercise")
        self.objects: list[object] = [self.module]
        self.numbers = {id(self.module): 0}
        self.source, self.future = "", 0
        self.output = Output(limits.output_kb * 1000)
        # Given back when memory runs out, so that there is room to say so.
        self.reserve = bytes(4_000_000)
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), self.output, self.output
        sys.modules[self.module.__name__] = self.module

    def serve(self) -> NoReturn:
        try:
            for line in self.requests:
                self.handle(line)
        finally:
            os._exit(0)

    def handle(self, line: bytes) -> None:
        verb, *details = wire.loads(line, 200, lambda ref: self.objects[ref.number])
        if verb == "seed":
            random.seed(*details)
            if numpy_random := sys.modules.get("numpy.random"):
                numpy_random.seed(*details)
        elif verb == "call":
            function, calls = details
            for args, kwargs in calls:
                self.answer(function, args, kwargs or {}, watched=args)
        else:
            actions: dict[str, Callable[..., object]] = {
                "load": self.load,
                "get": getattr,
                "set": setattr,
                "rerun": self.rerun,
                "evaluate": lambda expression: eval(expression, _Modules()),
            }
            self.answer(actions[verb], details, {})

    def answer(self, action: Any, args: Any, kwargs: Any, watched: Any = ()) -> None:
        before = {i: self.encode(a) for i, a in enumerate(watched) if not isinstance(a, _IMMUTABLE)}
        try:
            outcome, payload = "value", action(*args, **kwargs)
        except BaseException as error:
            self.reserve = b""
            outcome, payload = "raised", _describe(error)
        printed = self.output.take()
        try:
            changed = {i: watched[i] for i, old in before.items() if self.encode(watched[i]) != old}
            line = self.encode([outcome, payload, printed, changed or None])
        except Exception:
            line = b""
        if not 0 < len(line) <= self.limits.value_kb * 1000:
            line = self.encode(["oversize", None, "", None])
        while line:
            line = line[os.write(self.replies, line) :]

    def encode(self, value: object) -> bytes:
        return wire.dumps(value, self.limits.value_depth + REPLY_DEPTH, self.refer)

    def refer(self, value: Any) -> Ref:
        if id(value) not in self.numbers:
            self.numbers[id(value)] = len(self.objects)
            self.objects.append(value)
        is_error = isinstance(value, type) and issubclass(value, Exception)
        kind = ERROR_CLASS + value.__name__ if is_error else type(value).__name__
        return Ref(self.numbers[id(value)], kind)

    def load(self, code: str, filename: str, seconds: float) -> object:
        if self.own_clock:
            faulthandler.dump_traceback_later(seconds, file=self.replies, exit=True)
        sys.argv = [filename]
        errors = []
        cells, lines_before = code.split(wire.CELL_BREAK), 0
        for n, cell in enumerate(cells if len(cells) > 1 else ()):
            try:
                compile("\n" * lines_before + cell, FILENAME, "exec", dont_inherit=True)
            except SyntaxError as broken:
                errors.append([_describe(broken), cell.replace("(", " ").split()[:50]])
                cells[n] = "\n" * cell.count("\n")
            lines_before += cell.count("\n") + 2
        self.source = code = wire.CELL_BREAK.join(cells)
        whole = compile(code, FILENAME, "exec", dont_inherit=True)
        self.future = whole.co_flags & __future__.annotations.compiler_flag
        self.module.__file__ = filename
        if error := _execute(whole, self.module):
            # Go on one statement at a time, so that a failure does not hide the functions after it.
            line = error.__traceback__.tb_next.tb_lineno  # type: ignore[union-attr]
            failed, *rest = self.statements(line)
            outcomes = [(failed, error), *((each, _execute(each, self.module)) for each in rest)]
            errors += [[_describe(e), list(each.co_names[:50])] for each, e in outcomes if e]
        names = {k: v for k, v in vars(self.module).items() if not k.startswith("__")}
        callables = {k: v for k, v in names.items() if callable(v)}
        return callables, [name for name in names if name not in callables], errors[:20]

    def rerun(self, pinned: dict[str, object]) -> ModuleType:
        module = ModuleType(self.module.__name__)
        module.__file__ = self.module.__file__
        for statement in self.statements():
            _execute(statement, module)
            vars(module).update(pinned)
        return module

    def statements(self, from_line: int = 0) -> list[CodeType]:
        """The top-level statements. Those that share `from_line` count as one."""
        tree: Any = compile(self.source, FILENAME, "exec", _ast.PyCF_ONLY_AST, True)
        groups = [[node for node in tree.body if node.lineno <= from_line <= node.end_lineno]]
        groups += ([node] for node in tree.body if node.lineno > from_line)
        return [compile(_ast.Module(g, []), FILENAME, "exec", self.future, True) for g in groups]


def _execute(code: CodeType, module: ModuleType) -> BaseException | None:
    try:
        exec(code, vars(module))
    except (MemoryError, RecursionError):
        raise
    except BaseException as error:
        return error
    return None


def _describe(error: BaseException) -> list[object]:
    """Its class and that class's ancestors, its text, its line, and the name that it is about."""
    line, text = None, ""
    frame = error.__traceback__
    while frame:
        if frame.tb_frame.f_code.co_filename == FILENAME:
            line = frame.tb_lineno
        frame = frame.tb_next
    with contextlib.suppress(Exception):
        text = str(error)
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        line, text = error.lineno, error.msg
    name = error.name if isinstance(error, NameError | AttributeError | ImportError) else None
    return [[kind.__name__ for kind in type(error).__mro__], text[:300], line, name]
