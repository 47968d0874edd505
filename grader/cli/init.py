"""`learn init`"""

from pathlib import Path

import click

from grader.cli.options import PATH, chosen_course, common_options
from grader.i18n import _


@click.command("init", help=_("Make a workspace with the course's exercises."))
@click.argument("folder", type=PATH, required=False, metavar=_("[FOLDER]"))
@common_options
def command(folder: Path | None) -> None:
    from grader.reports.terminal import console, prose
    from grader.workspace.init import add_exercises
    from grader.workspace.own_course import install_course
    from grader.workspace.workspace import Workspace

    around = None if folder else Workspace.around(Path.cwd())
    workspace = around or Workspace((folder or Path.cwd()).resolve())
    if course := chosen_course():
        install_course(workspace, course)
    add_exercises(workspace)
    console().print(prose(_("Your exercises are in {path}.").format(path=workspace.exercises)))
