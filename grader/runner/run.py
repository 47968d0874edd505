"""What one run of the checks against one piece of code yields."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from grader.runner.compare import Difference, digest
from grader.runner.proxy import Raised, Reply, Step
from grader.sandbox.child import Stop

if TYPE_CHECKING:
    from grader.runner.session import Check


_MISMATCH = re.compile(r"size (\d+) is different from (\d+)|aligned: (\d+) \(dim \d+\) != (\d+)")


class CheckFault(Exception):
    """The checks themselves are at fault. The learner gets no mark rather than a zero."""


class Failure(NamedTuple):
    step: Step | None = None
    """The request that the failure is about."""
    reply: Reply | None = None
    difference: Difference | None = None
    fault: str = ""
    """Where and how the check itself broke, when it was not an assertion that failed."""


class Outcome(NamedTuple):
    check: "Check"
    passed: bool
    failure: Failure | None = None
    """None too for a check that is private or never ran."""
    log: Sequence[tuple[Step, Reply]] = ()


class Run(NamedTuple):
    outcomes: tuple[Outcome, ...]
    syntax_error: Raised | None
    stop: Stop | None
    load_errors: list[tuple[Raised, list[str]]]
    load_output: str
    names: tuple[str, ...]
    """What the file defines."""

    @property
    def passed(self) -> bool:
        return all(outcome.passed for outcome in self.outcomes)

    def behaviour(self, checks: int | None = None) -> str | None:
        """A digest of all that the code answered to the public checks, if it ran and failed one."""
        public = [outcome for outcome in self.outcomes[:checks] if not outcome.check.private]
        if self.syntax_error or self.stop or all(outcome.passed for outcome in public):
            return None
        return digest([[o.passed, *(_answer(reply) for _, reply in o.log)] for o in public])


def _answer(reply: Reply) -> object:
    if reply.raised is None:
        return reply.value
    # `@` and `np.dot` have different words for the same mismatch.
    sizes = _MISMATCH.search(reply.raised.text)
    return reply.raised.kinds[0], sorted(
        filter(None, sizes.groups())
    ) if sizes else reply.raised.text


class SolutionFails(CheckFault):
    """Its text may reach a learner, so it holds no value and no code."""

    def __init__(self, run: Run) -> None:
        self.run = run
        outcome = next(outcome for outcome in run.outcomes if not outcome.passed)
        name = "a private check" if outcome.check.private else outcome.check.name
        detail = run.stop.cause if run.stop else outcome.failure and outcome.failure.fault
        super().__init__(f"the solution fails {name}" + (f" ({detail})" if detail else ""))
