"""Writing a course's files into a workspace, never over a learner's work."""

import contextlib
import json
from collections.abc import Iterator
from typing import NamedTuple

from grader.files import write_atomically
from grader.workspace.workspace import Workspace, digest_of, digest_of_file


class Changes(NamedTuple):
    """File names, by what became of them."""

    added: list[str]
    refreshed: list[str]
    outdated: list[str]
    """Edited by the learner, and so kept, although the course's version has changed."""
    removed: list[str]
    """Untouched, and no longer in the course."""


def add_exercises(workspace: Workspace) -> Changes:
    changes = Changes([], [], [], [])
    files = dict(_course_files(workspace))
    workspace.exercises.mkdir(parents=True, exist_ok=True)
    workspace.state.mkdir(exist_ok=True)
    written = _written(workspace)
    for path in sorted(workspace.exercises.iterdir()):
        if path.name in written.keys() - files and digest_of_file(path) == written[path.name]:
            path.unlink()
            changes.removed.append(path.name)
    for name, content in files.items():
        path, new = workspace.exercises / name, digest_of(content)
        if not path.exists():
            write_atomically(path, content)
            changes.added.append(name)
        elif (now := digest_of_file(path)) != new:
            if now != written.get(name):
                if written.get(name, new) != new:
                    changes.outdated.append(name)
                continue
            write_atomically(path, content)
            changes.refreshed.append(name)
        written[name] = new
    _remember(workspace, written)
    return changes


def _course_files(workspace: Workspace) -> Iterator[tuple[str, bytes]]:
    for name in workspace.course.names:
        exercise = workspace.course.exercise(name)
        yield workspace.path(name).name, exercise.template.source.encode()
        for file in sorted(exercise.data.iterdir()) if exercise.data else ():
            if file.is_file():
                yield file.name, file.read_bytes()


def _written(workspace: Workspace) -> dict[str, str]:
    """The digest of each file as we wrote it. Without it, every file counts as edited."""
    with contextlib.suppress(OSError, ValueError, TypeError, RecursionError):
        return dict(json.loads((workspace.state / "written.json").read_bytes()))
    return {}


def _remember(workspace: Workspace, written: dict[str, str]) -> None:
    write_atomically(workspace.state / "written.json", json.dumps(written, indent=1) + "\n")
