"""`learn grade`"""

import contextlib
import functools
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.options import PATH, chosen_course, common_options
from grader.errors import UserError
from grader.i18n import _

if TYPE_CHECKING:
    from grader.sandbox.launchers import Confinement


def _positive(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    from grader.batch.sheets import number_in

    if text is not None and not 0.01 <= (number_in(text) or 0) < 1e6:
        raise click.BadParameter(_("give a number above zero, such as 20."))
    return None if text is None else number_in(text)


@click.command(
    "grade",
    short_help=_("Grade a whole class."),
    help=_(
        "Grade a whole class. SOURCE is the zip from Moodle or Canvas, or a folder with one "
        "folder or zip for each student."
    ),
)
@click.argument("source", type=PATH)
@click.option(
    "--out",
    type=PATH,
    required=True,
    metavar=_("FOLDER"),
    help=_("Where to write the marks and feedback."),
)
@click.option(
    "--exercises",
    metavar="01-05,09",
    help=_("The assignment. By default, the exercises that someone worked on."),
)
@click.option(
    "--gradebook",
    type=PATH,
    metavar=_("FILE"),
    help=_("Moodle's grading worksheet or Canvas's export, to fill in."),
)
@click.option("--column", metavar=_("TITLE"), help=_("The assignment's column in a Canvas export."))
@click.option(
    "--scale",
    metavar="N",
    callback=_positive,
    help=_("The maximum mark. By default the gradebook's, or 100."),
)
@click.option(
    "--overrides",
    type=PATH,
    metavar=_("FILE"),
    help=_("Your own points, in a CSV file: student, exercise, points, comment."),
)
@click.option(
    "--jobs",
    type=click.IntRange(1, 256),
    metavar="N",
    help=_("How many files to grade at once. By default, one for each core."),
)
@click.option(
    "--seed",
    type=int,
    metavar="N",
    help=_("Seed of the random inputs. By default the last run's, or a secret one."),
)
@click.option(
    "--trust", is_flag=True, help=_("Grade even where students' code cannot be confined.")
)
@common_options
def command(
    source: Path,
    out: Path,
    exercises: str | None,
    gradebook: Path | None,
    column: str | None,
    scale: float | None,
    overrides: Path | None,
    jobs: int | None,
    seed: int | None,
    trust: bool,
) -> int:
    from grader.batch.assignment import Assignment
    from grader.batch.gradebook import Gradebook
    from grader.batch.grading import Batch, grade_programs
    from grader.batch.layouts import open_class
    from grader.batch.outputs import STORE, Outputs
    from grader.batch.overrides import remember_overrides, remembered_overrides
    from grader.batch.store import Store
    from grader.course.course import BUILT_IN, Course
    from grader.diagnosis.workers import core_count, worker_pool
    from grader.reports.class_files import write_class
    from grader.reports.class_screen import show_summary, with_progress

    course = Course(chosen_course() or BUILT_IN)
    confinement = _confinement(trust)
    jobs = jobs or core_count()
    with contextlib.ExitStack() as stack:
        # First, so that workers are forked from a small process that holds no student's data.
        pool = stack.enter_context(worker_pool(jobs))
        found = stack.enter_context(open_class(source, out))
        book = Gradebook(gradebook, column) if gradebook else None
        overrides = overrides or remembered_overrides(out)
        assignment = Assignment(course, found, exercises, scale, book, overrides)

        out.mkdir(parents=True, exist_ok=True)
        store = stack.enter_context(contextlib.closing(Store(out / STORE)))
        outputs = stack.enter_context(Outputs(out))
        if overrides:
            remember_overrides(out, overrides)
        seed = store.seed(seed)
        work = functools.partial(grade_programs, course.folder, seed, confinement)
        batch = Batch(course, store, (seed, confinement), lambda c: pool.submit(work, c), jobs)
        graded = stack.enter_context(
            with_progress(assignment.grade(batch), len(assignment.submissions))
        )
        conditions = {"seed": seed, "confinement": confinement}
        outcome = write_class(assignment, graded, outputs, conditions)
    show_summary(assignment, outcome, out, outputs.placed, batch.newly_graded)
    return 2 if outcome.has_errors else 0


def _confinement(trust: bool) -> "Confinement":
    from grader.sandbox.pool import probe

    confinement, reason = probe()
    if confinement == "none" and not trust:
        raise UserError(
            _("Students' code cannot be confined on this system, so nothing was graded.")
            + (f" ({reason})" if reason else ""),
            _(
                "Run `learn grade` under WSL2 or in a Linux container. If you trust every file, "
                "add `--trust`."
            ),
        )
    return confinement
