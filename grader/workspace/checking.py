"""Checking a workspace's files, and remembering how it went."""

from collections.abc import Iterator

from grader.diagnosis.grader import Grader
from grader.errors import UserError
from grader.i18n import _
from grader.result import Result, message, missing
from grader.workspace.workspace import Workspace


def check(workspace: Workspace, grader: Grader, name: str) -> tuple[Result, str]:
    """The result, and the text of the file."""
    path = workspace.path(name)
    if not path.exists():
        raise UserError(_("{path} is missing.").format(path=path), _("`learn init` puts it back."))
    digest = workspace.digest(name)
    result, source = grader.grade_file(workspace.course.exercise(name), path)
    workspace.record(result, digest)
    return result, source


def check_all(workspace: Workspace, grader: Grader) -> Iterator[Result]:
    names = workspace.course.names
    for name in names:
        if workspace.path(name).exists():
            yield check(workspace, grader, name)[0]
        else:
            yield missing(name, message("There is no file for this exercise."))
    # Checking them all is not working on the last one.
    if first_left := workspace.next_after():
        workspace.progress.update(first_left, lambda entry: entry)
