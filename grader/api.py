"""The public Python API: `expect` for checks, and `grade_file`."""

from os import PathLike
from pathlib import Path
from typing import Any

from grader.runner.compare import expect

__all__ = ["expect", "grade_file"]


def grade_file(
    path: str | PathLike[str],
    exercise: str | None = None,
    *,
    course: str | PathLike[str] | None = None,
    seed: int = 0,
    trusted: bool = False,
) -> dict[str, Any]:
    """Grade one file, and give the result as `learn check --json` prints it.

    `exercise` defaults to the file's name, and `course` to the built-in one. `seed` draws the
    checks' random inputs, and 0 is the one that students practise with. The code is confined.
    Where that is impossible the status is `grader_error`, unless the code is `trusted`.
    """
    # Every checks.py imports this module, and needs none of these.
    from grader.course.course import Course
    from grader.diagnosis.grader import Grader
    from grader.reports.json_result import as_json

    source = Course(Path(course)) if course else Course()
    chosen = source.exercise(source.resolve(exercise or str(path)))
    with Grader(seed, "none" if trusted else "landlock+seccomp") as grader:
        return as_json(grader.grade_file(chosen, Path(path))[0])
