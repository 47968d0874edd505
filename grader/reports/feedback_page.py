"""A student's own page: the mark, then each exercise's code and diagnosis."""

import functools
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup

from grader.batch.assignment import Assignment, Marked
from grader.batch.grading import Graded
from grader.batch.intake import Work
from grader.batch.overrides import WHOLE_MARK, Override
from grader.i18n import _, pick, say
from grader.reports.labels import evidence_rows
from grader.reports.learner_text import short_name
from grader.reports.listing import listing
from grader.reports.memo import once_per_result
from grader.reports.pages import macros, style
from grader.result import Result


class _Section(NamedTuple):
    link: Markup
    html: Markup


class FeedbackPages:
    def __init__(self, assignment: Assignment) -> None:
        self.course = assignment.course
        words = {
            "title": _("Feedback"),
            "pending": _("Your instructor will give this mark."),
            "adjusted": _("Points set by your instructor."),
            "comment": _("Your instructor's comment"),
            "files": _("About your files"),
            "printed": _("Your code printed:"),
            "checks": _("Checks"),
            "private": _("Private checks"),
        }
        self._macros = macros(
            "feedback.html",
            words=words,
            course=pick(self.course.title),
            scale=assignment.scale,
            style=style("feedback.css"),
            WHOLE_MARK=WHOLE_MARK,
        )
        self._link = functools.cache(self._macros.link)
        self._heading = functools.cache(self._heading_of)
        self._diagnosis = once_per_result(self._diagnosis_of)

    def page(self, work: Work, graded: Mapping[str, Graded], marked: Marked) -> bytes:
        sections = []
        for (name, (result, source)), points in zip(graded.items(), marked.points, strict=True):
            heading = self._heading(name, result.status, points, marked.overrides.get(name))
            above, below = self._diagnosis(result)
            html = Markup("".join((heading, above, listing(result, source), below)))
            sections.append(_Section(self._link(name, result.status), html))
        return str(self._macros.page(marked, work.notices, sections)).encode()

    def _heading_of(
        self, name: str, status: str, points: float | None, override: Override | None
    ) -> Markup:
        exercise = self.course.exercise(name)
        title = f"{short_name(name)} · {pick(exercise.title)}"
        return Markup(self._macros.heading(name, title, exercise.weight, status, points, override))

    def _diagnosis_of(self, result: Result) -> tuple[Markup, Markup]:
        headline = say(result.headline)
        if result.status == "grader_error":  # its reason may quote a private check
            headline = _("The grader could not do its job here. This is not your fault.")
        return self._macros.above_code(headline), self._macros.below_code(
            evidence_rows(result.evidence) if result.evidence else (),
            [say(note) for note in result.notes],
            result.output.rstrip(),
            _checks(result),
        )


def _checks(result: Result) -> list[tuple[str | None, int, int]]:
    """Each label, with its cases passed and run. Private checks share the label None."""
    counts: dict[str | None, list[bool]] = defaultdict(list)
    for check in () if result.status == "passed" else result.checks:
        label = None if check.private else pick(check.label) or check.name.partition("[")[0]
        counts[label].append(check.passed)
    return [(label, sum(passed), len(passed)) for label, passed in counts.items()]
