"""`learn grade`"""

import contextlib
import functools
import json
from pathlib import Path

import click

from grader.cli.options import PATH, chosen_course, common_options
from grader.errors import UserError
from grader.i18n import _


@click.command("grade", help=_("Grade a whole class."))
@click.argument("source", type=PATH)
@click.option("--out", type=PATH, required=True)
@click.option("--exercises")
@click.option("--jobs", type=click.IntRange(1, 256))
@click.option("--seed", type=int)
@click.option("--trust", is_flag=True)
@common_options
def command(
    source: Path, out: Path, exercises: str | None, jobs: int | None, seed: int | None, trust: bool
) -> int:
    from grader.batch.grading import Batch, grade_programs
    from grader.batch.store import Store
    from grader.course.course import BUILT_IN, Course
    from grader.diagnosis.workers import core_count, worker_pool
    from grader.reports.json_result import as_json
    from grader.result import message, missing
    from grader.sandbox.pool import probe

    course = Course(chosen_course() or BUILT_IN)
    names = course.select(exercises) if exercises else course.names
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
    jobs = jobs or core_count()
    out.mkdir(parents=True, exist_ok=True)
    none = message("There is no file for this exercise.")
    students = (
        (
            d.name,
            {
                n: f.read_bytes() if (f := d / f"{n}.py").exists() else missing(n, none)
                for n in names
            },
        )
        for d in sorted(source.iterdir())
    )
    with worker_pool(jobs) as pool, contextlib.closing(Store(out / ".learn-store.sqlite")) as store:
        seed = store.seed(seed)
        work = functools.partial(grade_programs, course.folder, seed, confinement)
        batch = Batch(course, store, (seed, confinement), lambda c: pool.submit(work, c), jobs)
        rows = [
            {"id": who, "name": who, "exercises": {n: as_json(g.result) for n, g in graded.items()}}
            for who, graded in batch.grade(students)
        ]
    results = {"format": 1, "seed": seed, "confinement": confinement, "students": rows}
    (out / "results.json").write_text(json.dumps(results))
    return 0
