"""The trusted end of the conversation with one child."""

import contextlib
import re
import signal
import time
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, NoReturn

from grader.limits import Limits
from grader.sandbox import wire
from grader.sandbox.launchers import Process, SandboxError
from grader.sandbox.wire import FILENAME, REPLY_DEPTH, Ref

Cause = Literal["time", "memory", "recursion", "nesting", "exit", "signal", "garbage", "oversize"]

# How faulthandler starts a stack dump. It writes one to the channel on a crash or a timeout.
_DUMP_STARTS = (b"Stack ", b"Timeout ", b"Fatal Python error", b"Windows fatal exception")
_DUMP_ENDS = (b'  File "<string>", line 1 in <module>', b"  ...")
_DUMP_FRAME = re.compile(rb'  File "%s", line (\d{1,9}) ' % FILENAME.encode())


class Stop(NamedTuple):
    """Why a run ended early."""

    cause: Cause
    lines: tuple[int, ...] = ()
    """The learner's lines that were running, innermost first."""


class Stopped(Exception):
    """The child is gone. A check that swallows this fails all the same: see `Child.stop`."""


class Child:
    def __init__(self, process: Process, limits: Limits, seconds: float) -> None:
        self.process, self.limits, self.seconds = process, limits, seconds
        self.stop: Stop | None = None
        self.status: int | None = None
        # Shared with the watchdog's thread.
        self.overrun: Cause | None = None
        self.awaited = 0
        """The number of the reply that is being waited for, or 0."""
        self._received = 0
        self.bytes_read = 0
        if process.replies.read(1) != b"\n":
            raise SandboxError(f"a worker could not start (status {self.close()})")
        self.started = time.monotonic()

    def send(self, request: list[object], refer: Callable[[Any], Ref]) -> None:
        """Queue a request. It leaves with the next `receive`."""
        if self.stop:
            raise Stopped
        line = wire.dumps(request, 200, refer)
        self.awaited = self._received + 1
        with contextlib.suppress(OSError):  # a dead child is found out by reading
            self.process.requests.write(line)
        self.awaited = 0

    def receive(self, resolve: Callable[[Ref], object]) -> Any:
        self.awaited = self._received = self._received + 1
        with contextlib.suppress(OSError):
            self.process.requests.flush()
        line = self._read_line(self.limits.value_kb * 1000)
        if self.overrun or not line or line.startswith(_DUMP_STARTS):
            self._post_mortem(line)
        self.awaited = 0
        self.bytes_read += len(line)
        try:
            return wire.loads(line, self.limits.value_depth + REPLY_DEPTH, resolve)
        except wire.WireError:
            self.abort(Stop("garbage"))

    def abort(self, stop: Stop) -> NoReturn:
        self.stop = stop
        raise Stopped

    def close(self) -> int:
        if self.status is None:
            self.status = -1  # from now on the pid may be another process's: no more signals
            self.status = self.process.end()
        return self.status

    def _read_line(self, size: int) -> bytes:
        try:
            return self.process.replies.readline(size)
        except OSError:
            return b""

    def _post_mortem(self, first: bytes) -> NoReturn:
        dump = [first]
        while dump[-1] and not dump[-1].startswith(_DUMP_ENDS) and len(dump) < 200:
            dump.append(self._read_line(1000))
        lines = tuple(int(frame[1]) for frame in map(_DUMP_FRAME.match, dump) if frame)
        status = self.close()
        if self.overrun:
            self.abort(Stop(self.overrun, lines))
        if first.startswith(b"Timeout ") or -status == getattr(signal, "SIGXCPU", None):
            self.abort(Stop("time", lines))
        self.abort(Stop("signal" if first or status < 0 else "exit", lines))
