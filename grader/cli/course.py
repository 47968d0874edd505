"""`learn course`: the commands of a course's author."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.options import PATH, chosen_course, common_options, language_option
from grader.i18n import _

if TYPE_CHECKING:
    from grader.course.course import Course


@click.group("course", help=_("Write, prove and distribute your own course."))
@language_option
def command() -> None:
    pass


@command.command(
    "verify", help=_("Prove that the checks accept right answers and catch wrong ones.")
)
@click.argument("folder", type=PATH, required=False, metavar=_("[FOLDER]"))
@click.option("--exercises", metavar="01-05,09", help=_("Only these exercises."))
@click.option(
    "--seeds", type=click.IntRange(1), default=3, metavar="N", help=_("How many seeds to try.")
)
@common_options
def verify_command(folder: Path | None, exercises: str | None, seeds: int) -> int:
    from grader.course.course import BUILT_IN, Course

    here = Path.cwd() if Path("course.toml").exists() else BUILT_IN
    course = Course(folder or chosen_course() or here)
    return (
        0 if _prove(course, course.select(exercises) if exercises else course.names, seeds) else 1
    )


def _prove(course: "Course", names: list[str], seeds: int) -> bool:
    from grader.authoring.verify import verify
    from grader.reports.proofs import show_proofs

    return show_proofs(verify(course, names, seeds))
