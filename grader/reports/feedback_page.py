"""A student's own page: the mark, then each exercise's code and diagnosis."""

from collections import defaultdict
from collections.abc import Mapping
from typing import get_args

from markupsafe import Markup, escape

from grader.batch.assignment import Assignment, Marked
from grader.batch.grading import Graded
from grader.batch.intake import Work
from grader.batch.overrides import WHOLE_MARK
from grader.files import printable
from grader.i18n import _, pick, say
from grader.reports.figures import figure
from grader.reports.labels import evidence_rows, verdict_label
from grader.reports.pages import style, template
from grader.result import BlankResult, Result, Verdict

_MAX_LINES = 2000


class FeedbackPages:
    def __init__(self, assignment: Assignment) -> None:
        course = assignment.course
        self._names = assignment.names
        self._titles = [
            f"{name.partition('_')[0]} · {pick(course.exercise(name).title)}"
            for name in self._names
        ]
        self._weights = [figure(weight) for weight in assignment.weights.values()]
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
        self._page = template(
            "feedback.html",
            words=words,
            course=pick(course.title),
            scale=assignment.scale,
            style=style("feedback.css"),
            WHOLE_MARK=WHOLE_MARK,
        )
        self._diagnosis = template("diagnosis.html", words=words)
        self._labels = {verdict: escape(verdict_label(verdict)) for verdict in get_args(Verdict)}

    def page(self, work: Work, marked: Marked, diagnoses: list[Markup]) -> bytes:
        columns = (self._names, self._titles, self._weights, marked.statuses, marked.points)
        rows = list(zip(*columns, diagnoses, strict=True))
        return self._page.render(student=marked, notices=work.notices, rows=rows).encode()

    def diagnosis(self, graded: Graded) -> Markup:
        """All that is said of one file. It does not depend on whose file it is."""
        result = graded.result
        # The reason for a grader error may quote a private check.
        is_error = result.status == "grader_error"
        return Markup(
            self._diagnosis.render(
                headline=_("The grader could not do its job here. This is not your fault.")
                if is_error
                else say(result.headline),
                notes=[say(note) for note in result.notes],
                code=_listing(graded, self._labels),
                evidence=evidence_rows(result.evidence) if result.evidence else (),
                output=result.output.rstrip(),
                checks=_checks(result),
            )
        )


def _checks(result: Result) -> list[tuple[str | None, int, int]]:
    """Each label, with its cases passed and run. Private checks share the label None."""
    counts: dict[str | None, list[bool]] = defaultdict(list)
    for check in () if result.status == "passed" else result.checks:
        label = None if check.private else pick(check.label) or check.name.partition("[")[0]
        counts[label].append(check.passed)
    return [(label, sum(passed), len(passed)) for label, passed in counts.items()]


def _listing(graded: Graded, labels: Mapping[str, str]) -> Markup:
    """The code, escaped in one go: a template's loop over every line would cost ten times more."""
    result, source = graded
    if not source:
        return Markup()
    lines = source.rstrip("\n").split("\n", _MAX_LINES)
    if len(lines) > _MAX_LINES:
        lines[-1] = "…"
    shown = str(escape(printable("\n".join(lines)))).split("\n")
    on_line: dict[int, list[BlankResult]] = defaultdict(list)
    for blank in result.blanks:
        if blank.line and blank.line <= len(lines):
            on_line[blank.line - 1].append(blank)
    for index, blanks in on_line.items():
        shown[index] = _with_blanks(lines[index], blanks, labels)
    if result.headline.line and result.headline.line <= len(lines):
        shown[result.headline.line - 1] = f"<b>{shown[result.headline.line - 1]}</b>"
    return Markup(f"<li>{'<li>'.join(shown)}")


def _with_blanks(line: str, blanks: list[BlankResult], labels: Mapping[str, str]) -> str:
    pieces, position = [], 0
    for blank in sorted(blanks, key=lambda blank: blank.column):
        start = max(blank.column, position)
        end = start + len(blank.answer.partition("\n")[0])
        before, answer = escape(printable(line[position:start])), escape(printable(line[start:end]))
        pieces.append(
            f'{before}<mark class="{blank.verdict}" title="{labels[blank.verdict]}">{answer}</mark>'
        )
        position = end
    return f"{''.join(pieces)}{escape(printable(line[position:]))}"
