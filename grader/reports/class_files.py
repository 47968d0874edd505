"""Every file that the instructor gets. What is large is written as each student arrives."""

import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import NamedTuple

from grader.batch.assignment import Assignment, Marked
from grader.batch.grading import Graded
from grader.batch.intake import Work
from grader.batch.layouts import Submission
from grader.batch.notices import Notice
from grader.batch.outputs import Outputs
from grader.batch.sheets import plain
from grader.batch.tally import Tally
from grader.i18n import _
from grader.reports import figures
from grader.reports.class_page import class_page
from grader.reports.feedback_page import FeedbackPages
from grader.reports.grade_tables import grades_csv, grades_xlsx
from grader.reports.json_result import as_json
from grader.reports.memo import once_per_result
from grader.result import Result

RESULTS_FORMAT = 1
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]")
# Moodle's older downloads name a member of a group `Group-Full Name`.
_GROUP = re.compile(r"(groupe?|team|[eé]quipe|bin[oô]me)(\b|[0-9])(?!.*-\D)", re.IGNORECASE)


class Outcome(NamedTuple):
    students: list[Marked]
    remarks: list[figures.Remark]
    has_errors: bool


def write_class(
    assignment: Assignment,
    graded: Iterable[tuple[Work, dict[str, Graded], Marked]],
    outputs: Outputs,
    conditions: Mapping[str, object],
) -> Outcome:
    """`conditions` goes at the top of results.json: the seed, the confinement."""
    with ExitStack() as stack:
        files = _ClassFiles(assignment, outputs, stack)
        head = {"format": RESULTS_FORMAT, **conditions, "scale": assignment.scale}
        head |= {"weights": assignment.weights}
        files.results.write(f'{json.dumps(head)[:-1]}, "students": ['.encode())
        for student in graded:
            files.add(*student)
        students, tally = files.students, files.tally
        general = figures.class_notices(assignment, tally)
        tail = {
            "absent": [{"id": student.id, "name": student.name} for student in assignment.absent],
            "notices": [notice.text for notice in general],
        }
        files.results.write(f"\n], {json.dumps(tail)[1:]}\n".encode())
    outputs.write("grades.csv", grades_csv(assignment, students))
    outputs.write("grades.xlsx", grades_xlsx(assignment, students))
    if assignment.gradebook:
        marks = {s.id: s.mark for s in students if s.mark is not None and not s.is_absent}
        outputs.write("gradebook.csv", assignment.gradebook.filled(marks))
    remarks = figures.remarks(assignment, students, general)
    outputs.write("report.html", class_page(assignment, students, files.pages, tally, remarks))
    kept = [figures.Remark(notice, []) for notice in outputs.notices]
    return Outcome(students, kept + remarks, bool(tally.errors))


class _ClassFiles:
    def __init__(self, assignment: Assignment, outputs: Outputs, stack: ExitStack) -> None:
        self.assignment, self.outputs = assignment, outputs
        self.students: list[Marked] = []
        self.pages: dict[str, str] = {}
        self.tally = Tally()
        self.results = stack.enter_context(outputs.stream("results.json"))
        self._zip = None
        if any(student.platform == "Moodle" for student in assignment.submissions):
            file = stack.enter_context(outputs.stream("feedback.zip"))
            self._zip = stack.enter_context(zipfile.ZipFile(file, "w"))
        self._feedback = FeedbackPages(assignment)
        self._json_pair = once_per_result(_json_pair)
        self._stems: Counter[str] = Counter()

    def add(self, work: Work, graded: dict[str, Graded], marked: Marked) -> None:
        page = self._feedback.page(work, graded, marked)
        self.pages[marked.id] = self.outputs.write(f"feedback/{self._stem(marked)}.html", page)
        if notice := self._add_to_zip(work.submission, page):
            marked = marked._replace(notices=(*marked.notices, notice))
        fields = {
            "id": marked.id,
            "name": marked.name,
            "mark": marked.mark,
            "page": self.pages[marked.id],
            "overrides": [
                {"exercise": name or None, **override._asdict()}
                for name, override in marked.overrides.items()
            ],
            "notices": [notice.text for notice in marked.notices],
        }
        exercises = ", ".join([self._json_pair(each.result) for each in graded.values()])
        line = f'{json.dumps(fields)[:-1]}, "exercises": {{{exercises}}}}}'
        self.results.write(f"{',' if self.students else ''}\n{line}".encode())
        self.students.append(marked)
        for each in graded.values():
            self.tally.add(each.result)

    def _stem(self, student: Marked) -> str:
        """A file name that suits any system, and is this student's alone whatever the case."""
        name, student_id = plain(student.name)[:40], plain(student.id)[:20]
        base = (name if name.startswith(student_id) else f"{name} {student_id}").strip()
        stem = base.replace(" ", "-")
        self._stems[stem] += 1
        is_free = self._stems[stem] == 1 and stem and not _WINDOWS_DEVICE.fullmatch(stem)
        return stem if is_free else f"{stem}_{self._stems[stem]}"

    def _add_to_zip(self, student: Submission, page: bytes) -> Notice | None:
        if self._zip is None or student.platform != "Moodle":
            return None
        # Moodle goes by the id alone, and would take a group's for some participant's.
        if not self.assignment.gradebook and _GROUP.match(student.name):
            return Notice(_("This looks like a group. To reach its members, add `--gradebook`."))
        if self.assignment.gradebook and student.id not in self.assignment.gradebook.members:
            return None
        name = re.sub(r'[_/\\:*?"<>|]', " ", student.name).strip(". ")[:80]
        entry = zipfile.ZipInfo(f"{name}_{student.id}_assignsubmission_file_/feedback.html")
        entry.external_attr = 0o644 << 16
        self._zip.writestr(entry, page, zipfile.ZIP_DEFLATED, 1)
        return None


def _json_pair(result: Result) -> str:
    return json.dumps({result.exercise: as_json(result)})[1:-1]
