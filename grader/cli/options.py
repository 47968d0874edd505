"""What the commands share. `--lang` and `--course` are accepted before or after a command."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from grader.errors import UserError
from grader.i18n import LANGUAGES, _

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    if value is not None:
        context.meta[str(option.name)] = value


def chosen_course() -> Path | None:
    """The value of `--course`."""
    return click.get_current_context().meta.get("course")


def chosen_language() -> str | None:
    """The value of `--lang`."""
    return click.get_current_context().meta.get("lang")


def language_option(command: F) -> F:
    # The entry point has already acted on it.
    return click.option(
        "--lang",
        type=click.Choice(LANGUAGES),
        expose_value=False,
        callback=_remember,
        help=_("Language of the messages."),
    )(command)


def common_options(command: F) -> F:
    return click.option(
        "--course",
        type=PATH,
        metavar=_("FOLDER"),
        expose_value=False,
        callback=_remember,
        help=_("Use this course instead of the built-in one."),
    )(language_option(command))


def _complete_exercise(context: click.Context, _argument: click.Parameter, start: str) -> list[str]:
    from grader.workspace.workspace import Workspace

    course = context.meta.get("course")
    try:
        workspace = Workspace.around(Path.cwd(), course) or Workspace(Path.cwd(), course)
        names = workspace.course.names
    except (UserError, OSError):
        return []
    # `sig` completes to `sigmoide`: a shell drops a candidate that starts otherwise.
    spellings = names if not start or start[0].isdigit() else [n.partition("_")[2] for n in names]
    return [spelling for spelling in spellings if spelling.startswith(start)]


def exercise_argument(command: F) -> F:
    return click.argument(
        "exercise", required=False, metavar=_("[EXERCISE]"), shell_complete=_complete_exercise
    )(command)
