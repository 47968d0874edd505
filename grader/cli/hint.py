"""`learn hint`"""

from typing import TYPE_CHECKING

import click

from grader.cli.check import short_name, show_warnings
from grader.cli.options import chosen_course, common_options, exercise_argument
from grader.i18n import _, pick

if TYPE_CHECKING:
    from grader.workspace.workspace import Workspace


@click.command("hint", help=_("Get one more hint about the blank that you are stuck on."))
@exercise_argument
@common_options
def command(exercise: str | None) -> None:
    from grader.workspace.hints import needs_check
    from grader.workspace.workspace import Workspace

    workspace = Workspace.here(chosen_course())
    name = workspace.resolve(exercise)
    if needs_check(workspace, name):
        from grader.diagnosis.grader import Grader
        from grader.workspace.checking import check

        with Grader() as grader:
            check(workspace, grader, name)
    show_hint(workspace, name)
    show_warnings(workspace)


def show_hint(workspace: "Workspace", name: str) -> None:
    from grader.reports.terminal import console, hanging, prose
    from grader.workspace.hints import next_hint

    screen = console()
    if workspace.has_passed(name):
        screen.print(prose(_("{name} already passes: you need no hint.").format(name=name)))
        return
    hints = next_hint(workspace, name)
    title = f"{name} · " + _("blank {number}").format(number=hints.blank + 1)
    if hints.line:
        title += ", " + _("line {line}").format(line=hints.line)
    screen.print(prose(title + "\n", "bold"))
    for number, hint in enumerate(hints.shown, 1):
        style = "" if number == len(hints.shown) else "dim"
        screen.print(hanging(f"{number}/{hints.total}  ", prose(pick(hint), style)), end="\n\n")
    if len(hints.shown) < hints.total:
        closing = _("Still stuck? Ask again for the next hint.")
    elif hints.total:
        closing = _("That was the last hint. To read the lesson: `learn show {name}`")
    else:
        closing = _("This blank has no hint. To read the lesson: `learn show {name}`")
    screen.print(prose(closing.format(name=short_name(name))))
