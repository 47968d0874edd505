"""A student's code as HTML. It is escaped in one go: a template's loop over its lines is slow."""

import functools
import html
from collections import defaultdict

from grader.files import printable
from grader.reports.labels import verdict_label
from grader.result import BlankResult, Result, Verdict

_MAX_LINES = 2000


def listing(result: Result, source: str) -> str:
    """Numbered lines, with each blank's verdict and the headline's line in bold."""
    if not source:
        return ""
    lines = source.rstrip("\n").split("\n", _MAX_LINES)
    if len(lines) > _MAX_LINES:
        lines[-1] = "…"
    shown = _escaped("\n".join(lines)).split("\n")
    on_line: dict[int, list[BlankResult]] = defaultdict(list)
    for blank in () if result.status == "passed" else result.blanks:
        if blank.line and blank.line <= len(lines):
            on_line[blank.line - 1].append(blank)
    for index, blanks in on_line.items():
        shown[index] = _with_blanks(lines[index], blanks)
    if result.headline.line and result.headline.line <= len(lines):
        shown[result.headline.line - 1] = f"<b>{shown[result.headline.line - 1]}</b>"
    return f"<ol><li>{'<li>'.join(shown)}</ol>\n"


def _with_blanks(line: str, blanks: list[BlankResult]) -> str:
    pieces: list[str] = []
    position = 0
    for blank in sorted(blanks, key=lambda blank: blank.column):
        start = max(blank.column, position)
        end = start + len(blank.answer.partition("\n")[0])
        before, answer = _escaped(line[position:start]), _escaped(line[start:end])
        pieces += (before, _opening_tag(blank.verdict), answer, "</mark>")
        position = end
    return "".join(pieces) + _escaped(line[position:])


@functools.cache
def _opening_tag(verdict: Verdict) -> str:
    return f'<mark class="{verdict}" title="{html.escape(verdict_label(verdict))}">'


def _escaped(text: str) -> str:
    return html.escape(printable(text), quote=False)
