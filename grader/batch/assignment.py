"""What is to be graded, and how it counts: all that is settled before the first file is run."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from grader.batch.gradebook import Gradebook
from grader.batch.grading import Batch, Graded
from grader.batch.intake import Intake, Work
from grader.batch.layouts import ClassList, Submission, in_order
from grader.batch.notices import Notice
from grader.batch.overrides import WHOLE_MARK, Override, read_overrides
from grader.course.course import Course
from grader.i18n import _

DEFAULT_SCALE = 100


class Marked(NamedTuple):
    """One student's marks. Small enough to keep for a whole class."""

    id: str
    name: str
    mark: float | None
    """None while a grader error is not settled by an override."""
    points: tuple[float | None, ...]
    """For each exercise, out of its weight."""
    statuses: tuple[str, ...]
    overrides: Mapping[str, Override]
    notices: tuple[Notice, ...]
    """For the instructor."""
    is_absent: bool
    """Handed in nothing, and was given no points."""


class Assignment:
    def __init__(
        self,
        course: Course,
        found: ClassList,
        selection: str | None,
        scale: float | None,
        gradebook: Gradebook | None,
        overrides: Path | None,
    ) -> None:
        self.course, self.gradebook, self.overrides_file = course, gradebook, overrides
        self.scale = gradebook.scale(scale) if gradebook else scale or DEFAULT_SCALE
        self.notices = found.notices + (gradebook.notices if gradebook else [])
        self._intake = Intake(course)
        self.is_inferred = selection is None
        present = gradebook.enrol(found.submissions) if gradebook else found.submissions
        absent = gradebook.absent(present) if gradebook else []
        self.names = (
            self._intake.assignment(present) if selection is None else course.select(selection)
        )
        self.weights = {name: course.exercise(name).weight for name in self.names}
        maxima = self.weights | {WHOLE_MARK: self.scale}
        self.overrides = (
            read_overrides(overrides, present + absent, course, maxima) if overrides else {}
        )
        excused = [student for student in absent if student.id in self.overrides]
        self.submissions = in_order(present + excused) if excused else present
        self.absent: list[Submission] = [s for s in absent if s.id not in self.overrides]
        """Those who are in the gradebook only."""

    def grade(self, batch: Batch) -> Iterator[tuple[Work, dict[str, Graded], Marked]]:
        students = (self._intake.collect(each, self.names) for each in self.submissions)
        for work, graded in batch.grade(students):
            yield work, graded, self._marked(work, graded)

    def _marked(self, work: Work, graded: dict[str, Graded]) -> Marked:
        student, notices = work.submission, list(work.notices)
        overrides = self.overrides.get(student.id, {})
        given = {name: o.points for name, o in overrides.items() if o.points is not None}
        points: list[float | None] = []
        for name, (result, _source) in graded.items():
            earned = None if result.status == "grader_error" else result.score * self.weights[name]
            points.append(given.get(name, earned))
        mark = given.get(WHOLE_MARK)
        if mark is None and None not in points:
            mark = self.scale * sum(filter(None, points)) / sum(self.weights.values())
        if mark is None:
            notices.append(Notice(_("No mark, because of a grader error.")))
        else:
            # Rounded up past the maximum, a mark would be skipped by Moodle.
            mark = min(round(mark, 2), int(self.scale * 100 + 1e-6) / 100)
        is_absent = work.is_empty and not given
        if self.gradebook and (
            notice := self.gradebook.notice_for(student.id, None if is_absent else mark)
        ):
            notices.append(notice)
        statuses = tuple(each.result.status for each in graded.values())
        return Marked(
            student.id,
            student.name,
            mark,
            tuple(points),
            statuses,
            overrides,
            tuple(notices),
            is_absent,
        )
