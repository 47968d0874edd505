"""The fixtures that checks use. docs/authoring.md describes them for authors."""

import random
from collections.abc import Callable, Iterable
from typing import Any

import pytest

from grader.runner.compare import TOLERANCE, Difference, Mismatch, same
from grader.runner.proxy import Conversation, Handle, Reply, Step
from grader.runner.recording import Recording


class Printed:
    def __init__(self, talk: Conversation) -> None:
        self._talk = talk
        self._seen = 0
        self.on_load = talk.load_output
        """What the file printed as it ran from top to bottom."""

    def __call__(self) -> str:
        """What the learner's code printed in this check, since the last time this was asked."""
        unseen, self._seen = self._talk.log[self._seen :], len(self._talk.log)
        return "".join(reply.printed for _step, reply in unseen)


class Fixtures:
    """A pytest plugin. The runner points it at each new child and each new check."""

    talk: Conversation
    recording: Recording
    check: str
    seed: str

    @pytest.fixture(scope="session")
    def student(self) -> Handle:
        module: Handle = self.talk.module
        return module

    @pytest.fixture
    def rng(self) -> random.Random:
        return random.Random(self.seed)

    @pytest.fixture
    def printed(self) -> Printed:
        return Printed(self.talk)

    @pytest.fixture(scope="session")
    def remote(self) -> Callable[[str], Any]:
        talk = self.talk
        return lambda code: talk.unwrap(talk.ask(Step(None, code), "evaluate", code))

    @pytest.fixture(scope="session")
    def rerun(self) -> Callable[..., Any]:
        talk = self.talk
        return lambda **pinned: talk.unwrap(talk.ask(Step(None), "rerun", pinned))

    @pytest.fixture(scope="session")
    def agrees(self) -> Callable[..., None]:
        return self._agrees

    def _agrees(
        self, name: str, cases: Iterable[Any] | None = None, tolerance: float = TOLERANCE
    ) -> None:
        talk = self.talk
        if cases is None:
            replies = [talk.get(talk.module, name)]
        else:
            calls: Any = [(case if type(case) is tuple else (case,), {}) for case in cases]
            if not calls:
                raise ValueError("agrees() needs at least one case")
            function = getattr(talk.module, name)
            if not isinstance(function, Handle):
                raise Mismatch(Difference(len, function))
            replies = talk.call(function, calls)
        expected = self.recording.expected(self.check, replies)
        pairs = list(zip(expected, replies, strict=True))
        for (wanted, reply), exchange in zip(pairs, talk.log[-len(pairs) :], strict=True):
            if difference := _difference(wanted, reply, exchange[0], tolerance):
                series = [(e.value, r.value) for e, r in pairs if not (e.raised or r.raised)]
                raise Mismatch(difference._replace(series=series), exchange)


def _difference(wanted: Reply, reply: Reply, step: Step, tolerance: float) -> Difference | None:
    if wanted.raised:
        kind = wanted.raised.kinds[0]
        raised_it = reply.raised and kind in reply.raised.kinds
        return None if raised_it else Difference(kind, reply.value, about="raises")
    if reply.raised or not same(reply.value, wanted.value, tolerance):
        return Difference(wanted.value, reply.value)
    for position, argument in enumerate(step.call[0] if step.call else ()):
        after, should_be = (r.changed.get(position, argument) for r in (reply, wanted))
        if after is not should_be and not same(after, should_be, tolerance):
            return Difference(should_be, after, about="argument")
    # Where the solution prints nothing, the learner is free to print for debugging.
    if wanted.printed and reply.printed.split() != wanted.printed.split():
        return Difference(wanted.printed, reply.printed, about="printed")
    return None
