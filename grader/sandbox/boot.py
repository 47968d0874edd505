"""A fresh interpreter becomes a fork server or, where fork is not safe, a single worker.

It is started with an empty environment and never holds a check, an answer or a learner's file.
"""

import builtins
import contextlib
import faulthandler
import gc
import importlib
import importlib.machinery
import json
import os
import random
import signal
import sys
import warnings
from typing import Any, NoReturn

from grader.limits import Limits
from grader.sandbox.wire import Ref, dumps
from grader.sandbox.worker import Worker

CHANNEL = 3
_REFUSED_EVENTS = frozenset(
    """socket.__new__ subprocess.Popen os.system os.fork os.exec os.posix_spawn os.spawn os.kill
    os.startfile os.remove os.rename os.rmdir os.mkdir os.chmod os.truncate""".split()  # noqa: SIM905
)


class _AllowedPackages:
    """Imports the course's packages by their place, since site-packages is out of reach."""

    def __init__(self, packages: dict[str, str]) -> None:
        self.specs = {
            name: importlib.machinery.PathFinder.find_spec(name, [folder])
            for name, folder in packages.items()
        }

    def find_spec(self, name: str, path: object, target: object = None) -> Any:
        return self.specs.get(name)


def main(own_path: list[str], settings: dict[str, Any]) -> NoReturn:
    """`own_path` is the standard library's. Until now, `sys.path` also holds the grader's."""
    limits = Limits(*settings["limits"])
    if settings["fork"]:
        _serve_forks(own_path, settings, limits)
    requests, replies = os.dup(0), os.dup(1)
    _silence()
    _prepare(own_path, settings)
    _refuse_side_effects()
    faulthandler.enable(replies, all_threads=False)
    os.write(replies, b"\n")
    Worker(requests, replies, limits, own_clock=True).serve()


def _silence() -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    os.close(null)


def _prepare(own_path: list[str], settings: dict[str, Any]) -> None:
    """Make the interpreter the same on every system: the standard library and allowed packages."""
    sys.path[:] = own_path
    sys.meta_path.append(_AllowedPackages(settings["packages"]))
    sys.dont_write_bytecode = True
    for name in settings["preload"]:
        importlib.import_module(name)
    if "numpy" in settings["preload"]:
        # So that default_rng() with no seed follows the run's seed too.
        vars(importlib.import_module("numpy.random.bit_generator"))["randbits"] = random.getrandbits
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    # A warning's line number would be one of the code without its comments.
    vars(warnings)["formatwarning"] = lambda text, kind, *_: f"{kind.__name__}: {text}\n"
    os.chdir(settings["data"] or os.path.abspath(os.sep))


def _refuse_side_effects() -> None:
    """Without confinement, refuse what it would, so that honest code gets the same verdict."""

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event in _REFUSED_EVENTS or (event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)):
            raise PermissionError(1, "Operation not permitted")

    sys.addaudithook(audit)


def _serve_forks(own_path: list[str], settings: dict[str, Any], limits: Limits) -> NoReturn:
    """For each child: send its pid and socket, wait for a byte, kill it, send how it ended."""
    import _socket

    # Descriptor 3 is kept for each child's socket, so that faulthandler is set up only once.
    os.dup2(0, CHANNEL)
    control = _socket.socket(fileno=os.dup(0))
    _silence()
    os.dup2(0, CHANNEL)
    jail, confinement, reason = _build_jail(own_path, settings, limits)
    os.environ.clear()
    control.send(json.dumps([confinement, reason]).encode())
    faulthandler.enable(CHANNEL, all_threads=False)
    faulthandler.register(signal.SIGUSR1, CHANNEL, all_threads=False)
    _rehearse(limits)
    worker = Worker(CHANNEL, CHANNEL, limits, own_clock=False)
    gc.freeze()  # a collection in the child would touch, and so copy, every page
    while True:
        ours, theirs = _socket.socketpair()
        pid = jail.fork()
        if pid == 0:
            try:
                os.dup2(theirs.fileno(), CHANNEL)
                os.closerange(CHANNEL + 1, 64)
                if confinement == "none":
                    _refuse_side_effects()
                os.write(CHANNEL, b"\n")
                worker.serve()
            finally:
                os._exit(1)
        theirs.close()
        grader_is_there = False
        with contextlib.suppress(OSError):
            descriptor = ours.fileno().to_bytes(4, sys.byteorder)
            control.sendmsg([b"%d" % pid], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, descriptor)])
            ours.close()
            grader_is_there = bool(control.recv(1))
        os.kill(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        if not grader_is_there:
            os._exit(0)
        control.send(b"%d" % status)


def _rehearse(limits: Limits) -> None:
    """Let Python fill its caches and specialise its bytecode once, rather than in every child."""
    code = "import math\nx = [1.5, 2]\ndef f(x, b):\n    return sum(math.exp(-a) for a in x) + b\n"
    requests = [["seed", 1], ["load", code, "", 1], ["call", Ref(1, ""), [[[[1, 2.5], 3], None]]]]
    for _ in range(12):
        worker = Worker(CHANNEL, CHANNEL, limits, own_clock=False)
        for request in requests:
            worker.handle(dumps(request, 9, lambda ref: ref))


def _build_jail(
    own_path: list[str], settings: dict[str, Any], limits: Limits
) -> tuple[Any, str, str]:
    """The jail, the confinement obtained, and why it is not the one asked for."""
    from grader.sandbox.confine import Jail

    grader_path = sys.path[len(own_path) :]
    with contextlib.suppress(Exception):  # Jail.build imports them again, and reports the failure
        importlib.import_module("pyseccomp")
        importlib.import_module("landlock")
    _prepare(own_path, settings)
    jail = Jail(limits)
    readable = [settings["data"]] if settings["data"] else []
    for name, folder in settings["packages"].items():
        # The package, and the C libraries that its wheel keeps beside it, as in numpy.libs.
        entries = (entry for entry in os.listdir(folder) if entry.partition(".")[0] == name)
        readable += (os.path.join(folder, entry) for entry in entries)
    site_packages = [os.path.join(folder, "site-packages") for folder in own_path]
    try:
        jail.build(settings["confinement"], readable, [*grader_path, *site_packages])
    except Exception as error:
        return jail, "none", f"{type(error).__name__}: {error}"
    return jail, settings["confinement"], ""
