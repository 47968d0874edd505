"""From a student's submission to one file for each exercise, and what there is to say of it."""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from grader.batch.layouts import Submission
from grader.batch.matching import Matcher
from grader.batch.notices import Notice, quoted, refusal
from grader.batch.search import Candidate, Search
from grader.blanks.tokens import program_of
from grader.course.course import Course
from grader.diagnosis.grader import read_source
from grader.errors import UserError
from grader.i18n import _, say
from grader.result import Result, missing


class Work(NamedTuple):
    submission: Submission
    is_empty: bool
    notices: list[Notice]
    """The student reads these too."""


class Intake:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.matcher = Matcher(course)
        self._template = functools.cache(self._template_of)

    def assignment(self, submissions: Sequence[Submission]) -> list[str]:
        """The exercises that someone worked on or, failing that, handed in."""
        left, handed_in = set(self.course.names), set()
        for submission in submissions:
            for name, found in Search(self.matcher, left, submission.entries).candidates.items():
                handed_in.add(name)
                if any(self._worked_code(name, candidate) for candidate in found):
                    left.remove(name)
            if not left:
                break
        names = [name for name in self.course.names if name not in left]
        if not handed_in:
            raise UserError(
                _("No student's file matches an exercise of this course."),
                _("Give the right course with `--course`, or name the work with `--exercises`."),
            )
        return names or [name for name in self.course.names if name in handed_in]

    def collect(
        self, submission: Submission, names: Sequence[str]
    ) -> tuple[Work, dict[str, bytes | Result]]:
        search = Search(self.matcher, names, submission.entries)
        notices = [refusal(paths, why) for why, paths in search.refused.items()]
        chosen = {
            name: self._choose(name, search.candidates[name], notices)
            for name in names
            if name in search.candidates
        }
        files: dict[str, bytes | Result] = {
            name: chosen[name].data if name in chosen else missing(name) for name in names
        }
        if guessed := [(name, file) for name, file in chosen.items() if file.clue]:
            notices += _guesses(guessed)
        if search.is_empty:
            notices.append(Notice(_("Nothing was handed in.")))
        if submission.late:
            notices.append(Notice(_("Handed in late. No penalty was applied."), serious=False))
        notices += _left_aside(search, is_lacking=len(chosen) < len(names))
        return Work(submission, search.is_empty, notices), files

    def _choose(self, name: str, found: list[Candidate], notices: list[Notice]) -> Candidate:
        exercise = self.course.exercise(name)
        if len(found) == 1 and 8 < len(found[0].data) <= exercise.limits.file_kb * 1000:
            return found[0]  # the usual case, with nothing to compare or to say
        found.sort(key=lambda file: (file.clue, file.path.count("/"), len(file.path), file.path))
        worked: dict[str, Candidate] = {}
        for file in found:
            if isinstance(source := read_source(exercise, file.data), Result):
                notices.append(Notice(f"{quoted([file.path])} · {say(source.headline)}"))
            elif code := self._worked_code(name, file):
                worked.setdefault(code, file)
        paths = [file.path for file in worked.values()]
        if len(paths) > 1:
            text = _("Several files differ for {exercise}. Graded: {file}. Not graded: {others}.")
            files = {"file": quoted(paths[:1]), "others": quoted(paths[1:])}
            notices.append(Notice(text.format(exercise=name, **files)))
        return next(iter(worked.values()), found[0])

    def _worked_code(self, name: str, file: Candidate) -> str | None:
        """The file's program, unless it is the untouched template or no program at all."""
        untouched, data = self._template(name)
        if file.data == data:
            return None
        source = read_source(self.course.exercise(name), file.data)
        code = None if isinstance(source, Result) else program_of(source).code
        return None if code == untouched else code

    def _template_of(self, name: str) -> tuple[str, bytes]:
        source = self.course.exercise(name).template.source
        return program_of(source).code, source.encode()


def _guesses(guessed: list[tuple[str, Candidate]]) -> list[Notice]:
    """What was graded under another name. A file that serves twice deserves a look."""
    uses = Counter(file.path for _name, file in guessed)
    notices = []
    for path, count in uses.items():
        names = ", ".join(name for name, file in guessed if file.path == path)
        text = (
            _("{file} was graded as {exercises}.")
            if count == 1
            else _("{file} holds several exercises, and was graded whole for each: {exercises}.")
        )
        notices.append(Notice(text.format(file=quoted([path]), exercises=names), count > 1))
    return notices


def _left_aside(search: Search, is_lacking: bool) -> list[Notice]:
    """A file left aside matters when an exercise has none: it may be the one."""
    notices = []
    if search.unmatched:
        text = _("Not recognised as the Python file of an exercise: {files}.")
        notices.append(Notice(text.format(files=quoted(search.unmatched, 20)), is_lacking))
    if search.solutions:
        text = _("A folder of solutions is never graded: {files}.")
        notices.append(Notice(text.format(files=quoted(search.solutions)), is_lacking))
    if search.unwanted:
        text = _("Not part of this assignment: {files}.")
        notices.append(Notice(text.format(files=quoted(search.unwanted)), serious=False))
    if search.clutter:
        text = _("Skipped, as the files of a tool or of the course: {files}.")
        notices.append(Notice(text.format(files=quoted(search.clutter)), serious=False))
    return notices
