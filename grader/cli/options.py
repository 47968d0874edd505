"""What the commands share. `--lang` and `--course` are accepted before or after a command."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from grader.i18n import LANGUAGES, _

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)


def _remember_course(context: click.Context, _option: click.Parameter, value: Path | None) -> None:
    if value is not None:
        context.meta["course"] = value


def chosen_course() -> Path | None:
    """The value of `--course`."""
    return click.get_current_context().meta.get("course")


def language_option(command: F) -> F:
    # The entry point has already acted on it.
    return click.option(
        "--lang",
        type=click.Choice(LANGUAGES),
        expose_value=False,
        help=_("Language of the messages."),
    )(command)


def common_options(command: F) -> F:
    return click.option(
        "--course",
        type=PATH,
        metavar=_("FOLDER"),
        expose_value=False,
        callback=_remember_course,
        help=_("Use this course instead of the built-in one."),
    )(language_option(command))


def exercise_argument(command: F) -> F:
    return click.argument("exercise", required=False, metavar=_("[EXERCISE]"))(command)
