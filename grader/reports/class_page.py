"""report.html: the class at a glance, in one file that needs no network."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from grader.batch.assignment import Assignment, Marked
from grader.batch.overrides import WHOLE_MARK
from grader.batch.tally import MissedBlank, Tally
from grader.course.exercise import Exercise
from grader.i18n import _, pick
from grader.reports import figures
from grader.reports.pages import macros, style

_BINS = 10
_BLANKS_SHOWN = 10
_ANSWERS_SHOWN = 5


class _Lesson(NamedTuple):
    """A blank to teach again."""

    missed: MissedBlank
    place: str
    before: str
    after: str
    """The template's line, on each side of the blank."""
    expected: str | None
    counts: str
    mistakes: dict[str, str]


def class_page(
    assignment: Assignment,
    students: Sequence[Marked],
    pages: Mapping[str, str],
    tally: Tally,
    remarks: Sequence[figures.Remark],
) -> bytes:
    """`pages` has the path of each student's feedback page, by id."""
    course = assignment.course
    missed = tally.most_missed(_BLANKS_SHOWN, _ANSWERS_SHOWN)
    report = macros(
        "report.html",
        words=_words(),
        style=style("report.css"),
        course=pick(course.title),
        assignment=assignment,
        overview=figures.overview(students, assignment.scale),
        bins=_distribution(figures.marks_of(students), assignment.scale),
        exercise_titles=figures.exercise_titles(),
        exercises=figures.exercise_figures(assignment, students),
        lessons=[_lesson(course.exercise(blank.exercise), blank) for blank in missed],
        serious=[remark for remark in remarks if remark.notice.serious],
        minor=[remark for remark in remarks if not remark.notice.serious],
        students=students,
        pages=pages,
        overridden=[student for student in students if student.overrides],
        override_text=figures.override_text,
        who=figures.who,
        WHOLE_MARK=WHOLE_MARK,
    )
    cell = functools.cache(report.cell)
    return str(report.page(lambda student: _cells(assignment, student, cell))).encode()


def _cells(assignment: Assignment, student: Marked, cell: Callable[..., Markup]) -> Markup:
    row = zip(assignment.names, student.statuses, student.points, strict=True)
    return Markup(
        "".join([cell(status, points, name in student.overrides) for name, status, points in row])
    )


def _distribution(marks: list[float], scale: float) -> list[tuple[str, int]]:
    counts = [0] * _BINS
    for mark in marks:
        counts[min(int(mark * _BINS / scale + 1e-9), _BINS - 1)] += 1
    edges = [figures.figure(scale * n / _BINS) for n in range(_BINS + 1)]
    return [(f"{edges[n]}–{edges[n + 1]}", count) for n, count in enumerate(counts)]


def _lesson(exercise: Exercise, missed: MissedBlank) -> _Lesson:
    source, (start, end) = exercise.template.source, exercise.template.blanks[missed.position]
    blank = exercise.blanks[missed.position]
    counts = _("wrong: {wrong} · left empty: {empty} · files: {total}")
    return _Lesson(
        missed,
        f"{exercise.name} · " + _("blank {number}").format(number=missed.position + 1),
        source[:start].rpartition("\n")[2].lstrip(),
        source[end:].partition("\n")[0],
        blank.answer,
        counts.format(wrong=missed.wrong, empty=missed.empty, total=missed.handed_in),
        {mistake.id: pick(mistake.message) for mistake in blank.mistakes},
    )


def _words() -> dict[str, str]:
    return {
        "title": _("Class report"),
        "distribution": _("Distribution of marks"),
        "exercises": _("By exercise"),
        "teach": _("What to teach again"),
        "nothing_missed": _("No blank was missed."),
        "expected": _("Expected"),
        "attention": _("To look at before you upload"),
        "minor": _("Other remarks on the files"),
        "overrides": _("Your overrides"),
        "students": _("Students"),
        "search": _("Search for a name"),
        "id": _("id"),
        "name": _("name"),
        "mark": _("mark"),
    }
