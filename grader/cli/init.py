"""`learn init`"""

from pathlib import Path

import click

from grader.cli.options import PATH, chosen_course, common_options
from grader.i18n import _


@click.command("init", help=_("Make a workspace with the course's exercises."))
@click.argument("folder", type=PATH, default=".", metavar=_("[FOLDER]"))
@common_options
def command(folder: Path) -> None:
    from grader.reports.terminal import console, prose
    from grader.workspace.init import add_exercises
    from grader.workspace.workspace import Workspace

    workspace = Workspace(folder, chosen_course())
    add_exercises(workspace)
    console().print(prose(_("Your exercises are in {path}.").format(path=workspace.exercises)))
