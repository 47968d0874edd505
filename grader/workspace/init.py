"""Writing a course's files into a workspace."""

import shutil

from grader.files import write_atomically
from grader.workspace.workspace import Workspace


def add_exercises(workspace: Workspace) -> list[str]:
    """Write the templates that are not there yet, and give their names."""
    added = []
    workspace.exercises.mkdir(parents=True, exist_ok=True)
    workspace.state.mkdir(exist_ok=True)
    for name in workspace.course.names:
        exercise = workspace.course.exercise(name)
        if not workspace.path(name).exists():
            write_atomically(workspace.path(name), exercise.template.source)
            added.append(name)
        for file in exercise.data.iterdir() if exercise.data else ():
            if not (workspace.exercises / file.name).exists():
                shutil.copyfile(file, workspace.exercises / file.name)
    return added
