"""Runs of code that holds reference answers.

Learner's code runs beside those answers and may try to get them out. So only a `Trial` leaves
such a run: no output, no value and no traceback.
"""

import hashlib
from collections import OrderedDict
from typing import NamedTuple

from grader.course.exercise import Exercise
from grader.runner.run import Run
from grader.runner.runner import Runner

_REMEMBERED = 20_000
_MAX_TIMEOUTS = 3


class Trial(NamedTuple):
    checks: tuple[bool, ...]
    behaviour: str | None
    """Only ever compared with that of a known mistake."""
    opening: str | None
    """The behaviour up to the first check that fails."""
    timed_out: bool

    @property
    def passed(self) -> bool:
        return all(self.checks)

    @classmethod
    def of(cls, run: Run) -> "Trial":
        checks = tuple(outcome.passed for outcome in run.outcomes)
        opening = None if all(checks) else run.behaviour(checks.index(False) + 1)
        return cls(checks, run.behaviour(), opening, bool(run.stop and run.stop.cause == "time"))


class Trials:
    """Remembers trials, since a class repeats the same wrong answers."""

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self._known: OrderedDict[object, Trial] = OrderedDict()

    def run(
        self, exercise: Exercise, code: str, seconds: float | None = None, first: int | None = None
    ) -> Trial:
        fingerprint = hashlib.sha256(code.encode(errors="surrogatepass")).digest()
        key = (exercise, self.runner.seed, fingerprint, seconds or exercise.limits.seconds, first)
        if key not in self._known:
            self._known[key] = Trial.of(self.runner.run(exercise, code, seconds, first))
            if len(self._known) > _REMEMBERED:
                self._known.popitem(last=False)
        self._known.move_to_end(key)
        return self._known[key]

    def behaves_like(self, exercise: Exercise, code: str, trial: Trial) -> bool:
        """Most code differs by the first failure, and the slow checks come after it."""
        return (
            trial.behaviour is not None
            and self.run(exercise, code, first=trial.checks.index(False) + 1).opening
            == trial.opening
            and self.run(exercise, code).behaviour == trial.behaviour
        )


class Budget:
    """The trials of one file. After one timeout the others get less time; after three, none."""

    def __init__(self, trials: Trials, exercise: Exercise, code: str, own: Trial) -> None:
        self.trials, self.exercise = trials, exercise
        self._done = {code: own}

    def run(self, code: str) -> Trial | None:
        if code not in self._done:
            timeouts = sum(trial.timed_out for trial in self._done.values())
            if timeouts >= _MAX_TIMEOUTS:
                return None
            # A verified solution needs less than a fifth of its limit.
            seconds = self.exercise.limits.seconds / (4 if timeouts else 1)
            self._done[code] = self.trials.run(self.exercise, code, seconds)
        return self._done[code]

    def passes(self, code: str) -> bool:
        trial = self.run(code)
        return trial is not None and trial.passed
