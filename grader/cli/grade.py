"""`learn grade`"""

import contextlib
from pathlib import Path

import click

from grader.cli.options import PATH, chosen_course, common_options
from grader.i18n import _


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
    "--scheduler", metavar=_("ADDRESS"), help=_("Grade on this Dask cluster, not on this machine.")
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
    scheduler: str | None,
    seed: int | None,
    trust: bool,
) -> int:
    from grader.batch.assignment import Assignment
    from grader.batch.gradebook import Gradebook
    from grader.batch.grading import Batch
    from grader.batch.layouts import open_class
    from grader.batch.outputs import STORE, Outputs
    from grader.batch.overrides import remember_overrides, remembered_overrides
    from grader.batch.store import Store
    from grader.batch.workforce import local_workforce
    from grader.course.course import BUILT_IN, Course
    from grader.reports.class_files import write_class
    from grader.reports.class_screen import show_summary, with_progress

    course = Course(chosen_course() or BUILT_IN)
    if scheduler:
        from grader.batch.cluster import cluster_workforce

        hired = cluster_workforce(scheduler, course, trust)
    else:
        hired = local_workforce(course.folder, jobs, trust)
    with contextlib.ExitStack() as stack:
        # First, so that workers are forked from a small process that holds no student's data.
        workforce = stack.enter_context(hired)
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
        batch = Batch(course, store, seed, workforce)
        graded = stack.enter_context(
            with_progress(assignment.grade(batch), len(assignment.submissions))
        )
        conditions = {"seed": seed, "confinement": workforce.confinement}
        outcome = write_class(assignment, graded, outputs, conditions)
    show_summary(assignment, outcome, out, outputs.placed, batch.newly_graded)
    return 2 if outcome.has_errors else 0
