"""One run: a new child, the code loaded in it, then each check."""

import contextlib
import hashlib
import io
import traceback
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from grader.course.exercise import Exercise
from grader.runner.compare import Difference, Mismatch
from grader.runner.proxy import Conversation, LearnerError
from grader.runner.recording import Recording
from grader.runner.run import CheckFault, Failure, Outcome, Run, SolutionFails
from grader.sandbox.child import Stopped
from grader.sandbox.launchers import Allowance, Confinement
from grader.sandbox.pool import Sandbox
from grader.sandbox.wire import WireError

if TYPE_CHECKING:
    from grader.runner.fixtures import Fixtures
    from grader.runner.session import Check, Session

PRACTICE_SEED = 0
"""The seed of `learn check`, and the one that a handout's expected values are recorded with."""


class Runner:
    def __init__(self, seed: int = PRACTICE_SEED, confinement: Confinement = "none") -> None:
        self.seed = seed
        self.sandbox = Sandbox(confinement)
        self._checks: dict[Exercise, list[Check]] = {}
        self._recordings: dict[tuple[Exercise, int], Recording] = {}

    @cached_property
    def _pytest(self) -> tuple["Session", "Fixtures"]:
        # Imported late, so that a child can start on another core in the meantime.
        from grader.runner.fixtures import Fixtures
        from grader.runner.session import Session

        fixtures = Fixtures()
        return Session(fixtures.plugin()), fixtures

    def warm_up(self, exercise: Exercise, code: str = "") -> None:
        self.sandbox.warm_up(allowance_for(exercise, code))

    def checks(self, exercise: Exercise) -> list["Check"]:
        if exercise not in self._checks:
            session = self._pytest[0]
            try:
                with _silenced():
                    checks = session.collect(exercise.checks)
            except (KeyboardInterrupt, MemoryError):
                raise
            except BaseException as error:
                raise CheckFault(_locate(error, exercise)) from error
            if not checks:
                raise CheckFault("checks.py has no test_ function")
            self._checks[exercise] = checks
        return self._checks[exercise]

    def recording(self, exercise: Exercise) -> Recording:
        key = (exercise, self.seed)
        if key in self._recordings:
            return self._recordings[key]
        if exercise.solution is None:
            try:
                recording = Recording.loads(exercise.recording.read_bytes())
            except (WireError, AttributeError, TypeError, ValueError) as error:
                raise CheckFault(f"{exercise.recording.name} is damaged") from error
        else:
            recording = Recording()
            if checks := [c for c in self.checks(exercise) if "agrees" in c.item.fixturenames]:
                run = self._run(exercise, exercise.solution, checks, recording, None)
                if not run.passed:
                    raise SolutionFails(run)
            recording.is_open = False
        self._recordings[key] = recording
        return recording

    def run(
        self, exercise: Exercise, code: str, seconds: float | None = None, first: int | None = None
    ) -> Run:
        """With `first`, only that many checks are run."""
        self.warm_up(exercise, code)
        checks = self.checks(exercise)[:first]
        return self._run(exercise, code, checks, self.recording(exercise), seconds)

    def close(self) -> None:
        self.sandbox.close()
        if "_pytest" in vars(self):
            self._pytest[0].close()

    def _run(
        self,
        exercise: Exercise,
        code: str,
        checks: Sequence["Check"],
        recording: Recording,
        seconds: float | None,
    ) -> Run:
        session, fixtures = self._pytest
        outcomes: list[Outcome] = []
        syntax_error = None
        allowance = allowance_for(exercise, code)
        with (
            self.sandbox.child(allowance, seconds or exercise.limits.seconds) as child,
            _silenced(),
        ):
            talk = fixtures.talk = Conversation(child)
            fixtures.recording = recording
            recording.rewind()
            with contextlib.suppress(Stopped):
                talk.start_check(_child_seed(self._seed(exercise, "")))
                syntax_error = talk.load(code, f"{exercise.name}.py")
            for check, following in zip(checks, [*checks[1:], None], strict=True):
                if syntax_error or child.stop:
                    outcomes.append(Outcome(check, False))
                    continue
                outcomes.append(self._run_check(exercise, check, following))
                if check.private and child.stop:
                    child.stop = child.stop._replace(lines=())
            with contextlib.suppress(Exception):  # a fixture may say goodbye to a dead child
                session.end_file()
        return Run(
            tuple(outcomes),
            syntax_error,
            child.stop,
            talk.load_errors,
            talk.load_output,
            talk.names,
        )

    def _run_check(self, exercise: Exercise, check: "Check", following: "Check | None") -> Outcome:
        session, fixtures = self._pytest
        talk = fixtures.talk
        fixtures.check, fixtures.seed = check.name, self._seed(exercise, check.name)
        talk.start_check(_child_seed(fixtures.seed))
        failure = None
        try:
            session.run(check, following)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            failure = _failure(error, talk, session.comparison, exercise)
        if talk.child.stop:
            failure = Failure(talk.pending)
        if check.private:
            return Outcome(check, failure is None)
        return Outcome(check, failure is None, failure, talk.log)

    def _seed(self, exercise: Exercise, check: str) -> str:
        seed = PRACTICE_SEED if exercise.answers is None else self.seed
        return f"{seed} {exercise.name} {check}"


def _failure(
    error: BaseException,
    talk: Conversation,
    comparison: tuple[str, object, object] | None,
    exercise: Exercise,
) -> Failure:
    step, reply = talk.log[-1] if talk.log else (None, None)
    if isinstance(error, Mismatch):
        return Failure(*(error.exchange or (step, reply)), error.difference)
    if isinstance(error, LearnerError):
        return Failure(step, reply)
    if reply and reply.raised:  # the check caught that exception, then failed for its own reason
        reply = None
    if isinstance(error, AssertionError) and comparison and comparison[0] == "==":
        _operator, got, expected = comparison
        if reply and expected is reply.value and got is not expected:
            got, expected = expected, got
        return Failure(step, reply, Difference(expected, got))
    if isinstance(error, AssertionError) or type(error).__name__ == "Failed":
        return Failure(step, reply)
    return Failure(step, reply, fault=_locate(error, exercise))


def _locate(error: BaseException, exercise: Exercise) -> str:
    frames = traceback.walk_tb(error.__traceback__)
    lines = [n for frame, n in frames if frame.f_code.co_filename == str(exercise.checks)]
    where = f"checks.py, line {lines[-1]}: " if lines else ""
    return f"{where}{type(error).__name__}: {str(error).partition(chr(10))[0][:200]}"


def allowance_for(exercise: Exercise, code: str) -> Allowance:
    # A small process forks faster: import only the packages that are likely to be used.
    preload = tuple(p for p in exercise.packages if p in code or p in exercise.template.source)
    return Allowance(exercise.limits, exercise.packages, preload, exercise.data)


def _child_seed(seed: str) -> int:
    """A number that tells the child nothing of the seed behind the checks' inputs."""
    return int.from_bytes(hashlib.sha256(seed.encode(errors="replace")).digest()[:4], "big")


def _silenced() -> contextlib.ExitStack:
    """What a check prints or warns of is no part of the feedback."""
    stack = contextlib.ExitStack()
    stack.enter_context(contextlib.redirect_stdout(io.StringIO()))
    stack.enter_context(contextlib.redirect_stderr(io.StringIO()))
    return stack
