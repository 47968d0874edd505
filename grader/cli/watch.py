"""`learn watch`"""

import click

from grader.cli.learner import open_workspace
from grader.cli.options import common_options, exercise_argument
from grader.i18n import _


@click.command("watch", help=_("Check your exercise each time you save it."))
@exercise_argument
@common_options
def command(exercise: str | None) -> None:
    from grader.cli.watch_loop import watch

    workspace = open_workspace()
    watch(workspace, workspace.resolve(exercise))
