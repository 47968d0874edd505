"""The way in: the bytes of a file go in, and a result comes out."""

from pathlib import Path

from grader.blanks.tokens import program_of
from grader.course.exercise import Exercise
from grader.diagnosis.attempt import Attempt, bare_template
from grader.diagnosis.feedback import advise, explain_blank, praise
from grader.diagnosis.trials import Budget, Trial, Trials
from grader.diagnosis.verdicts import Judgement, judge
from grader.errors import UserError
from grader.files import decode, printable
from grader.result import CheckResult, Result, message, missing
from grader.runner.run import CheckFault, Run, SolutionFails
from grader.runner.runner import PRACTICE_SEED, Runner
from grader.sandbox.launchers import Confinement, SandboxError


def read_source(exercise: Exercise, data: bytes) -> str | Result:
    """The text of a file, or the result of a file that cannot be run."""
    if len(data) > exercise.limits.file_kb * 1000:
        why = message("The file is larger than {size} kB, the limit.", size=exercise.limits.file_kb)
        return Result(exercise.name, "crashed", 0.0, why)
    source = decode(data)
    if source is None or "\0" in source:
        why = message("The file is not plain text. Save it from a code editor, as a .py file.")
        return Result(exercise.name, "syntax_error", 0.0, why)
    if not source.strip():
        return missing(exercise.name, message("The file is empty."))
    return source


class Grader:
    """Keeps pytest and the sandbox warm from one file to the next. Use it in a `with`."""

    def __init__(self, seed: int = PRACTICE_SEED, confinement: Confinement = "none") -> None:
        self.runner = Runner(seed, confinement)
        self.trials = Trials(self.runner)

    def __enter__(self) -> "Grader":
        return self

    def __exit__(self, *_details: object) -> None:
        self.runner.close()

    def grade_file(self, exercise: Exercise, path: Path) -> tuple[Result, str]:
        with path.open("rb") as file:
            return self.grade_bytes(exercise, file.read(exercise.limits.file_kb * 1000 + 1))

    def grade_bytes(self, exercise: Exercise, data: bytes) -> tuple[Result, str]:
        """The result, and the text that its line numbers refer to."""
        self.runner.warm_up(exercise)
        source = read_source(exercise, data)
        if isinstance(source, Result):
            return source, ""
        return self.grade(exercise, source), source

    def grade(self, exercise: Exercise, source: str) -> Result:
        program = program_of(source)
        return self.grade_program(exercise, program.code).renumbered(program.lines)

    def grade_program(self, exercise: Exercise, code: str) -> Result:
        """For the code of a `Program`. Files that share it share this result, renumbered."""
        try:
            return self._diagnose(exercise, code)
        except UserError:
            raise
        except Exception as error:  # one file must not stop a class, and gets no zero for it
            foreseen = isinstance(error, CheckFault | SandboxError)
            why = message(
                "The grader could not do its job, and this is not your fault: {reason}",
                reason=printable(
                    str(error) if foreseen else f"{type(error).__name__} in the grader"
                ),
            )
            return Result(exercise.name, "grader_error", 0.0, why)

    def _diagnose(self, exercise: Exercise, code: str) -> Result:
        run = self.runner.run(exercise, code)
        attempt = Attempt(exercise, code)
        if run.passed:
            judgement = Judgement(["right"] * len(exercise.blanks), {}, {}, fits=True)
            feedback, score = praise(attempt, run), 1.0
        else:
            self._prove_checks(exercise)
            own = Trial.of(run)
            judgement = judge(attempt, own, Budget(self.trials, exercise, code, own))
            feedback = advise(attempt, run, judgement)
            if judgement.fits:
                score = judgement.verdicts.count("right") / len(judgement.verdicts)
            else:
                score = self._score_by_check(exercise, run)
            score = min(round(score, 4), 0.9999)
        ids = {i: mistake.id for i, mistake in judgement.mistakes.items()}
        blanks = (
            attempt.blank_result(i, verdict, ids.get(i))._replace(
                why=explain_blank(attempt, run, judgement, i)
            )
            for i, verdict in enumerate(judgement.verdicts)
        )
        return Result(
            exercise.name,
            score=score,
            blanks=tuple(blanks),
            checks=_checks(run),
            **feedback._asdict(),
        )

    def _prove_checks(self, exercise: Exercise) -> None:
        """A failure counts against a learner only if the solution passes the same checks."""
        if exercise.answers is not None:
            solution = bare_template(exercise).fill(exercise.answers)
            if not self.trials.run(exercise, solution).passed:
                raise SolutionFails(self.runner.run(exercise, solution))

    def _score_by_check(self, exercise: Exercise, run: Run) -> float:
        """The weighted share of passed checks, among those that the template fails."""
        for_free = self.trials.run(exercise, bare_template(exercise).source).checks
        at_stake = [o for o, free in zip(run.outcomes, for_free, strict=True) if not free]
        if all(outcome.passed for outcome in at_stake):  # the file broke what worked before
            at_stake += (outcome for outcome in run.outcomes if not outcome.passed)
        total = sum(outcome.check.weight for outcome in at_stake)
        return sum(o.check.weight for o in at_stake if o.passed) / total if total else 0.0


def _checks(run: Run) -> tuple[CheckResult, ...]:
    # The name of a parametrized check holds its inputs.
    return tuple(
        CheckResult(f"private_{n}", {}, outcome.passed, True)
        if outcome.check.private
        else CheckResult(outcome.check.name, outcome.check.label, outcome.passed, False)
        for n, outcome in enumerate(run.outcomes, 1)
    )
