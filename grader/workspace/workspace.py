"""Finding the workspace, and knowing where the learner stands in it."""

import hashlib
from functools import cached_property
from pathlib import Path

from grader.course.course import BUILT_IN, EXERCISE_NAME, Course
from grader.errors import UserError
from grader.i18n import _
from grader.result import Result
from grader.workspace.progress import Entry, Progress


class Workspace:
    def __init__(self, root: Path, course: Path | None = None) -> None:
        self.root = root
        self.exercises = root / "exercises"
        self.state = root / ".learn"
        self.own_course = self.state / "course"
        """Where `learn init --course` keeps a copy of that course."""
        self._course = course

    @classmethod
    def around(cls, folder: Path, course: Path | None = None) -> "Workspace | None":
        """The nearest workspace at or above a folder. A clone of the project is one."""
        for root in (folder, *folder.parents):
            files = (root / "exercises").glob("*.py")
            if (root / ".learn").is_dir() or any(EXERCISE_NAME.fullmatch(f.stem) for f in files):
                return cls(root, course)
        return None

    @classmethod
    def here(cls, course: Path | None = None) -> "Workspace":
        workspace = cls.around(Path.cwd(), course)
        if workspace is None:
            raise UserError(
                _("This folder is not in a workspace."),
                _("Go into yours with `cd`, or make one with `learn init`."),
            )
        return workspace

    @cached_property
    def course(self) -> Course:
        return Course(self._course or (self.own_course if self.own_course.is_dir() else BUILT_IN))

    @cached_property
    def progress(self) -> Progress:
        return Progress(self.state)

    def path(self, exercise: str) -> Path:
        return self.exercises / f"{exercise}.py"

    def digest(self, exercise: str) -> str:
        return digest_of_file(self.path(exercise))

    def is_checked(self, exercise: str) -> bool:
        """Whether the last check was of the file as it is now."""
        checked = self.progress[exercise].checked
        return bool(checked) and checked == self.digest(exercise)

    def has_passed(self, exercise: str) -> bool:
        return self.progress[exercise].passed and self.is_checked(exercise)

    def next_after(self, exercise: str | None = None) -> str | None:
        """The first exercise not passed after this one, or else before it."""
        names = self.course.names
        start = names.index(exercise) + 1 if exercise in names else 0
        return next((n for n in names[start:] + names[:start] if not self.has_passed(n)), None)

    def current(self) -> str | None:
        """The exercise checked last or, once it has passed, the next. None when all have passed."""
        last = self.progress.last
        return (
            last
            if last in self.course.names and not self.has_passed(last)
            else self.next_after(last)
        )

    def resolve(self, query: str | None) -> str:
        """The exercise that a command is about."""
        if query is not None:
            return self.course.resolve(query)
        if not self.course.names:
            raise UserError(_("This course has no exercise."))
        return self.current() or self.course.names[-1]

    def record(self, result: Result, digest: str) -> None:
        """`digest` is taken before the check, since the learner may save again during it."""
        if result.status != "grader_error":
            facts = (digest, result.status == "passed", result.stuck_on or 0)
            self.progress.update(result.exercise, lambda old: Entry(*facts, old.hints))


def digest_of_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return digest_of(file.read(10**7))
    except OSError:
        return "none"


def digest_of(data: bytes) -> str:
    """The same after a copy that changed the line ends."""
    return hashlib.sha256(data[: 10**7].replace(b"\r\n", b"\n")).hexdigest()[:16]
