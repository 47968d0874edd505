"""What one run of the checks against one piece of code yields."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from grader.runner.compare import Difference, digest
from grader.runner.proxy import Raised, Reply, Step
from grader.sandbox.child import Stop

if TYPE_CHECKING:
    from grader.runner.session import Check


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

    def behaviour(self) -> str | None:
        """A digest of all that the code answered. None if it did not run to the end."""
        if self.syntax_error or self.stop:
            return None
        return digest(
            [
                [outcome.passed, *(r.raised[:2] if r.raised else r.value for _, r in outcome.log)]
                for outcome in self.outcomes
                if not outcome.check.private
            ]
        )


class SolutionFails(CheckFault):
    """Its text may reach a learner, so it holds no value and no code."""

    def __init__(self, run: Run) -> None:
        self.run = run
        outcome = next(outcome for outcome in run.outcomes if not outcome.passed)
        name = "a private check" if outcome.check.private else outcome.check.name
        detail = run.stop.cause if run.stop else outcome.failure and outcome.failure.fault
        super().__init__(f"the solution fails {name}" + (f" ({detail})" if detail else ""))
