"""`learn check`"""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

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
        workspace = Workspace.around(file.resolve().parent, chosen_course())
        workspace = workspace or Workspace.around(Path.cwd(), chosen_course())
        workspace = workspace or Workspace(Path.cwd(), chosen_course())
    else:
        workspace = Workspace.here(chosen_course())
    with Grader() as grader:
        if everything:
            results = _check_all(workspace, grader, as_json)
        else:
            name = workspace.resolve(exercise or (file.name if file else None))
            results = [_check_one(workspace, grader, name, file, as_json)]
    show_warnings(workspace)
    statuses = {result.status for result in results}
    return 2 if "grader_error" in statuses else 0 if statuses <= {"passed"} else 1


def _check_one(
    workspace: "Workspace", grader: "Grader", name: str, file: Path | None, as_json: bool
) -> Result:
    from grader.workspace.checking import check

    if file and file.resolve() != workspace.path(name).resolve():
        result, source = grader.grade_file(workspace.course.exercise(name), file)
        footer = []
    else:
        unchanged = workspace.is_checked(name)
        result, source = check(workspace, grader, name)
        footer = next_steps(workspace, result, unchanged)
    if as_json:
        from grader.reports import json_result

        print(json.dumps(json_result.as_json(result)))
    else:
        from grader.reports.feedback_screen import feedback_screen
        from grader.reports.terminal import console

        console().print(feedback_screen(result, source, footer), soft_wrap=True)
    return result


def _check_all(workspace: "Workspace", grader: "Grader", as_json: bool) -> list[Result]:
    from grader.reports import json_result
    from grader.reports.feedback_screen import status_line
    from grader.reports.terminal import console, prose
    from grader.workspace.checking import check_all

    results = []
    for result in check_all(workspace, grader):
        results.append(result)
        if not as_json:
            console().print(status_line(result))
    if as_json:
        print(json.dumps([json_result.as_json(result) for result in results]))
    elif left := [result.exercise for result in results if result.status != "passed"]:
        text = _("Passed: {count}/{total}. For details: `learn check {name}`")
        counts = {"count": len(results) - len(left), "total": len(results)}
        console().print(prose("\n" + text.format(name=short_name(left[0]), **counts)))
    else:
        console().print(prose("\n" + _("You have finished the course. Congratulations!")))
    return results


def next_steps(workspace: "Workspace", result: Result, unchanged: bool = False) -> list[str]:
    if result.status == "grader_error":
        return []
    if result.status == "passed":
        following = workspace.next_after(result.exercise)
        if following is None:
            return [_("You have finished the course. Congratulations!")]
        return [_("Next: open {path}").format(path=shown_path(workspace.path(following)))]
    path = shown_path(workspace.path(result.exercise))
    edit = (
        _("{path} has not changed since the last check. Did you save it?")
        if unchanged
        else _("Your file: {path}")
    )
    hint = _("For a hint: `learn hint {name}`").format(name=short_name(result.exercise))
    return [edit.format(path=path), hint]


def short_name(exercise: str) -> str:
    return exercise.partition("_")[0]


def shown_path(path: Path) -> str:
    return os.path.relpath(path) if path.drive == Path.cwd().drive else str(path)


def show_warnings(workspace: "Workspace") -> None:
    if "progress" in vars(workspace):
        while workspace.progress.warnings:
            click.echo(workspace.progress.warnings.pop(0), err=True)
