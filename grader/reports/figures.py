"""Marks put into words and figures, the same in each of the instructor's outputs."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grader.batch.assignment import Assignment, Marked
from grader.batch.notices import Notice
from grader.batch.overrides import Override
from grader.batch.tally import Tally
from grader.i18n import _, language, say


class ExerciseFigures(NamedTuple):
    name: str
    passed: int
    not_passed: int
    missing: int
    mean: str
    """The mean share of the points, as a percentage."""


class Remark(NamedTuple):
    """One notice, and all the students whom it concerns."""

    notice: Notice
    students: list[str]


def figure(value: float | None, decimals: int = 2) -> str:
    """Such as `12.5` or `12,5`. Empty for no value."""
    text = "" if value is None else f"{value:.{decimals}f}".rstrip("0").removesuffix(".")
    return text.replace(".", ",") if language() == "fr" else text


def percent(share: float) -> str:
    return _("{percent}%").format(percent=round(100 * share))


def override_text(exercise: str, override: Override) -> str:
    """Such as `03_sigmoide · set to 0.5 · Oral exam`."""
    points = figure(override.points, 4)
    parts = (exercise or _("mark"), points and _("set to {points}").format(points=points))
    return " · ".join(filter(None, (*parts, override.comment)))


def who(student_id: str, name: str) -> str:
    return name if student_id == name or not student_id.isalnum() else f"{name} ({student_id})"


def marks_of(students: Iterable[Marked]) -> list[float]:
    """The marks that a class's figures are about: not those of students who handed in nothing."""
    return [s.mark for s in students if s.mark is not None and not s.is_absent]


def overview(students: Sequence[Marked], scale: float) -> list[tuple[str, str]]:
    rows = [(_("Students"), str(len(students)))]
    if marks := marks_of(students):
        values = (statistics.fmean(marks), statistics.median(marks), min(marks), max(marks))
        labels = (_("Mean"), _("Median"), _("Lowest"), _("Highest"))
        rows += [
            (label, f"{figure(v)}/{figure(scale)}") for label, v in zip(labels, values, strict=True)
        ]
    return rows


def exercise_figures(assignment: Assignment, students: Sequence[Marked]) -> list[ExerciseFigures]:
    figures = []
    for n, (name, weight) in enumerate(assignment.weights.items()):
        statuses = [student.statuses[n] for student in students]
        points = [p for s in students if (p := s.points[n]) is not None and not s.is_absent]
        passed, missing = statuses.count("passed"), statuses.count("missing")
        mean = percent(statistics.fmean(points) / weight) if points else ""
        figures.append(
            ExerciseFigures(name, passed, len(statuses) - passed - missing, missing, mean)
        )
    return figures


def exercise_titles() -> tuple[str, ...]:
    """The headings for `ExerciseFigures`."""
    return _("Exercise"), _("Passed"), _("Not passed"), _("No file"), _("Mean")


def class_notices(assignment: Assignment, tally: Tally) -> list[Notice]:
    notices = [Notice(f"{name} · {say(result.headline)}") for name, result in tally.errors.items()]
    total = len(assignment.submissions)
    rare = [name for name in assignment.names if tally.worked_on[name] * 2 < total]
    if assignment.is_inferred and rare and len(assignment.names) > 1:
        text = _(
            "These count for everyone, though under half of the class worked on them: "
            "{exercises}. If they were not set, name the assignment with `--exercises`."
        )
        counts = (f"{name} ({tally.worked_on[name]}/{total})" for name in rare)
        notices.append(Notice(text.format(exercises=", ".join(counts))))
    return notices + assignment.notices


def remarks(
    assignment: Assignment, students: Sequence[Marked], general: Iterable[Notice]
) -> list[Remark]:
    concerned: dict[Notice, list[str]] = defaultdict(list, {notice: [] for notice in general})
    for student in students:
        for notice in student.notices:
            concerned[notice].append(who(student.id, student.name))
    if assignment.absent:
        notice = Notice(_("In the gradebook, with nothing handed in. No mark was entered."))
        concerned[notice] = [who(student.id, student.name) for student in assignment.absent]
    return [Remark(*pair) for pair in concerned.items()]
