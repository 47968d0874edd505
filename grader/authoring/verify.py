"""Proving an exercise: right answers pass, and wrong ones are caught and explained."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.authoring.completeness import gaps
from grader.authoring.mutants import mutants_of
from grader.blanks.tokens import BLANK
from grader.course.course import Course
from grader.course.exercise import Exercise
from grader.diagnosis.attempt import Attempt
from grader.diagnosis.feedback import advise
from grader.diagnosis.grader import Grader
from grader.diagnosis.verdicts import Judgement
from grader.diagnosis.workers import core_count, warm_grader, worker_pool
from grader.errors import UserError
from grader.i18n import _, say
from grader.result import Evidence
from grader.runner.run import CheckFault, Run, SolutionFails
from grader.runner.runner import PRACTICE_SEED
from grader.sandbox.launchers import SandboxError

SEEDS = 3


class Proof(NamedTuple):
    exercise: str
    problems: list[str]
    caught: int
    waived: int
    mutants: int
    time_share: float
    """The share of its time limit that the solution needs."""


def verify(course: Course, names: Sequence[str], seeds: int = SEEDS) -> Iterator[Proof]:
    for name in names:
        if course.exercise(name).answers is None:
            raise UserError(
                _("{path} is a students' handout: it has no answers.").format(path=course.folder),
                _("Use the course that it was built from."),
            )
    with worker_pool(max(1, min(core_count(), len(names)))) as pool:
        yield from pool.map(_prove, [course.folder] * len(names), names, [seeds] * len(names))


def _prove(folder: Path, name: str, seeds: int) -> Proof:
    course, grader = warm_grader(folder, PRACTICE_SEED, "none")
    prover = _Prover(course.exercise(name), grader)
    problems: list[str] = []
    try:
        if course.languages:
            labels = {c.item.originalname: c.label for c in grader.runner.checks(prover.exercise)}
            problems += gaps(prover.exercise, labels, course.languages)
        # The practice seed comes last, and stays.
        for seed in reversed(range(PRACTICE_SEED, PRACTICE_SEED + seeds)):
            grader.runner.seed = seed
            problems += prover.right_answers()
            problems += prover.known_mistakes() if seed < PRACTICE_SEED + SEEDS else ()
        problems += (*prover.template(), *prover.mutants())
    except (CheckFault, SandboxError) as error:
        problems.append(_("The exercise cannot be graded: {reason}").format(reason=error))
        if isinstance(error, SolutionFails):
            problems.append(prover.what_happens(error.run))
    share = min(prover.times, default=0) / prover.exercise.limits.seconds
    return Proof(
        name, list(dict.fromkeys(problems)), prover.caught, prover.waived, prover.total, share
    )


def _example(evidence: Evidence | None) -> str:
    if evidence is None or evidence.call is None:
        return ""
    return _("`{call}` gives `{got}`, and the check expects `{expected}`.").format(
        call=evidence.call, got=evidence.error or evidence.got, expected=evidence.expected or "…"
    )


class _Prover:
    def __init__(self, exercise: Exercise, grader: Grader) -> None:
        self.exercise, self.grader = exercise, grader
        self.answers = exercise.answers or ()
        self.caught = self.waived = self.total = 0
        self.times: list[float] = []

    def _with(self, index: int, answer: str) -> str:
        return self.exercise.template.fill(
            [*self.answers[:index], answer, *self.answers[index + 1 :]]
        )

    def _passes(self, code: str) -> bool:
        # Some wrong answers never end. The solution needs far less than this.
        seconds = self.exercise.limits.seconds / 2
        return self.grader.trials.run(self.exercise, code, seconds).passed

    def right_answers(self) -> Iterator[str]:
        exercise, solution = self.exercise, self.exercise.solution or ""
        self.grader.runner.recording(exercise)
        started = time.perf_counter()
        run = self.grader.runner.run(exercise, solution)
        self.times.append(time.perf_counter() - started)
        if not run.passed:
            raise SolutionFails(run)
        for error, _names in run.load_errors:
            yield _("The solution stops on line {line}: {error}").format(
                line=error.line, error=f"{error.kinds[0]}: {error.text}"
            )
        others = {" ; ".join(answers): exercise.template.fill(answers) for answers in exercise.also}
        for index, blank in enumerate(exercise.blanks):
            others |= {answer: self._with(index, answer) for answer in blank.also}
        for answer, code in others.items():
            if not self.grader.trials.run(exercise, code).passed:
                yield _("`{answer}` is listed as right, and fails: {why}").format(
                    answer=answer, why=say(self.grader.grade(exercise, code).headline)
                )

    def what_happens(self, run: Run) -> str:
        """The feedback that a learner would get for the solution."""
        unsure = Judgement(["unknown"] * len(self.answers), {}, {}, fits=True)
        feedback = advise(Attempt(self.exercise, self.exercise.solution or ""), run, unsure)
        return " ".join(filter(None, [say(feedback.headline), _example(feedback.evidence)]))

    def template(self) -> Iterator[str]:
        if self.grader.grade(self.exercise, self.exercise.template.source).score:
            yield _("The untouched template passes. Add a check that needs the blanks.")
        for index in range(len(self.answers)):
            if self._passes(self._with(index, BLANK)):
                yield _("Blank {number} can stay empty. Add a check that needs it.").format(
                    number=index + 1
                )

    def known_mistakes(self) -> Iterator[str]:
        for index, blank in enumerate(self.exercise.blanks):
            seen: dict[str | None, str] = {}
            for mistake in blank.mistakes:
                code = self._with(index, mistake.answer or "")
                result = self.grader.grade(self.exercise, code)
                behaviour = self.grader.trials.run(self.exercise, code).behaviour
                if result.status == "passed":
                    problem = _(
                        "Mistake `{id}` of blank {number} passes. Add a check that it fails."
                    )
                elif result.headline.text != mistake.message:
                    problem = _("Mistake `{id}` of blank {number} gets another message: {message}")
                elif seen.setdefault(behaviour, mistake.id) != mistake.id:
                    problem = _(
                        "Mistake `{id}` of blank {number} behaves like `{other}`. Merge them, or "
                        "add a check that tells them apart."
                    )
                else:
                    continue
                yield problem.format(
                    id=mistake.id,
                    number=index + 1,
                    message=say(result.headline),
                    other=seen.get(behaviour),
                )

    def mutants(self) -> Iterator[str]:
        for index, blank in enumerate(self.exercise.blanks):
            mutants = mutants_of(self.exercise, index)
            survivors = [mutant for mutant, code in mutants.items() if self._passes(code)]
            self.total += len(mutants)
            self.caught += len(mutants) - len(survivors)
            for mutant in survivors:
                if blank.waived.get(mutant):
                    self.waived += 1
                    continue
                yield _(
                    "`{mutant}` passes in blank {number}. Add a check that it fails or, if it is "
                    "right too, list it under `[blanks.waived]` with the reason."
                ).format(mutant=mutant, number=index + 1)
            for mutant in blank.waived.keys() - set(survivors):
                yield _("`{mutant}` is waived in blank {number} for nothing. Remove it.").format(
                    mutant=mutant, number=index + 1
                )
