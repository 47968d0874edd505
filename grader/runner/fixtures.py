"""The fixtures that checks use. docs/authoring.md describes them for authors."""

import random
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

import pytest

from grader.i18n import _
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
    """The runner points it at each new child and each new check."""

    talk: Conversation
    recording: Recording
    check: str
    seed: str

    def plugin(self) -> object:
        """Plain functions: pytest deprecates methods as fixtures of a wide scope."""

        @pytest.fixture(scope="session")
        def student() -> Handle:
            module: Handle = self.talk.module
            return module

        @pytest.fixture(scope="session")
        def agrees() -> Callable[..., None]:
            return self._agrees

        @pytest.fixture
        def rng() -> random.Random:
            return random.Random(self.seed)

        @pytest.fixture
        def printed() -> Printed:
            return Printed(self.talk)

        @pytest.fixture(scope="session")
        def remote() -> Callable[[str], Any]:
            talk = self.talk
            return lambda code: talk.unwrap(talk.ask(Step(None, code), "evaluate", code))

        @pytest.fixture(scope="session")
        def rerun() -> Callable[..., Any]:
            talk = self.talk
            return lambda **pinned: talk.unwrap(talk.ask(Step(None), "rerun", pinned))

        plugin = ModuleType("learn_fixtures")
        vars(plugin).update(
            student=student, agrees=agrees, rng=rng, printed=printed, remote=remote, rerun=rerun
        )
        return plugin

    def _agrees(
        self,
        name: str | None = None,
        cases: Iterable[Any] | None = None,
        tolerance: float = TOLERANCE,
        *,
        on: Handle | None = None,
    ) -> None:
        exchanges = self._ask(self.talk.module if on is None else on, name, cases)
        replies = [reply for _step, reply in exchanges]
        pairs = list(zip(self.recording.expected(self.check, replies), replies, strict=True))
        for (wanted, reply), exchange in zip(pairs, exchanges, strict=True):
            if difference := _difference(wanted, reply, exchange[0], tolerance):
                series = [(e.value, r.value) for e, r in pairs if not (e.raised or r.raised)]
                raise Mismatch(difference._replace(series=series), exchange)

    def _ask(
        self, owner: Handle, name: str | None, cases: Iterable[Any] | None
    ) -> list[tuple[Step, Reply]]:
        talk = self.talk
        if name is None:
            return [(Step(None), Reply(None, None, talk.load_output, {}))]
        if not isinstance(name, str) or not isinstance(owner, Handle):
            raise TypeError(_('agrees() takes a name in quotes, as in agrees("f", [1, 2]).'))
        if cases is None:
            talk.get(owner, name)
            return talk.log[-1:]
        # A text would be taken letter by letter, and a set in another order in each process.
        listed = [] if isinstance(cases, str | set | frozenset) else list(cases)
        if not listed:
            raise ValueError(_('agrees() takes a list of cases, as in agrees("f", [1, 2]).'))
        # A handle has no special method, and its object may.
        special = name.startswith("__")
        function = talk.unwrap(talk.get(owner, name)) if special else getattr(owner, name)
        if not isinstance(function, Handle):
            raise Mismatch(Difference(None, function, about="function"))
        talk.call(function, [(case if type(case) is tuple else (case,), {}) for case in listed])
        return talk.log[-len(listed) :]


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
