"""`learn check`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.learner import find_workspace, open_workspace
from grader.cli.options import PATH, chosen_course, common_options, exercise_argument
from grader.errors import UserError
from grader.i18n import _
from grader.result import Result

if TYPE_CHECKING:
    from grader.diagnosis.grader import Grader
    from grader.workspace.workspace import Workspace


@click.command("check", help=_("Check an exercise, and see which blank is wrong and why."))
@exercise_argument
@click.option("--all", "everything", is_flag=True, help=_("Check every exercise."))
@click.option("--file", type=PATH, metavar=_("FILE"), help=_("Check this file instead of yours."))
@click.option("--json", "as_json", is_flag=True, help=_("Print the result as JSON."))
@common_options
def command(exercise: str | None, everything: bool, file: Path | None, as_json: bool) -> int:
    from grader.diagnosis.grader import Grader
    from grader.workspace.workspace import Workspace

    if everything and (exercise or file):
        raise UserError(_("`--all` checks every exercise."), _("Give no name and no file with it."))
    if exercise and not file and exercise.endswith(".py") and Path(exercise).is_file():
        file = Path(exercise)
    if file:
        # A file can be checked anywhere. Inside a workspace, it is against that one's course.
        workspace = find_workspace(file.resolve().parent) or Workspace(Path.cwd(), chosen_course())
    else:
        workspace = open_workspace()
    with Grader() as grader:
        if everything:
            results = _check_all(workspace, grader, as_json)
        else:
            name = workspace.resolve(exercise or (file.name if file else None))
            results = [_check_one(workspace, grader, name, file, as_json)]
    statuses = {result.status for result in results}
    return 2 if "grader_error" in statuses else 0 if statuses <= {"passed"} else 1


def _check_one(
    workspace: "Workspace", grader: "Grader", name: str, file: Path | None, as_json: bool
) -> Result:
    from grader.workspace.checking import check

    is_own = not file or file.resolve() == workspace.path(name).resolve()
    unchanged = is_own and workspace.is_checked(name)
    if file and not is_own:
        result, source = grader.grade_file(workspace.course.exercise(name), file)
    else:
        result, source = check(workspace, grader, name)
    if as_json:
        from grader.reports import json_result

        print(json.dumps(json_result.as_json(result)))
    else:
        from grader.reports.feedback_screen import feedback_screen
        from grader.reports.learner_text import show
        from grader.reports.progress_screen import next_steps

        footer = next_steps(workspace, result, unchanged) if is_own else []
        show(feedback_screen(result, source, footer))
    return result


def _check_all(workspace: "Workspace", grader: "Grader", as_json: bool) -> list[Result]:
    from grader.reports import json_result
    from grader.reports.feedback_screen import status_line
    from grader.reports.learner_text import lines, show
    from grader.reports.progress_screen import summary
    from grader.workspace.checking import check_all

    results = []
    for result in check_all(workspace, grader):
        results.append(result)
        if not as_json:
            show(lines(status_line(result)))
    if as_json:
        print(json.dumps([json_result.as_json(result) for result in results]))
    else:
        show(lines("", summary(results)))
    return results
