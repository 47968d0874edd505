"""Each fault in a file, with the lines to show it beside."""

from typing import NamedTuple

from grader.i18n import _
from grader.reports.labels import verdict_in_words
from grader.result import BlankResult, Result

_LINES_OF_AN_ANSWER = 30


class Finding(NamedTuple):
    lines: list[int]
    text: str
    is_headline: bool


def findings(result: Result) -> list[Finding]:
    """The one that the example is about comes first. The others follow the file."""
    if result.status == "grader_error":  # its reason may quote a private check
        apology = _("The grader could not do its job here. This is not your fault.")
        return [Finding([], apology, True)]
    found: list[Finding] = []
    for blank in () if result.status == "passed" else result.blanks:
        if blank.line and (text := explanation_of(blank)):
            count = min(blank.answer.count("\n") + 1, _LINES_OF_AN_ANSWER)
            lines = list(range(blank.line, blank.line + count))
            if found and found[-1].text == text:  # the blanks of a group share theirs
                lines = sorted({*found.pop().lines, *lines})
            found.append(Finding(lines, text, False))
    line, text = result.headline.line, verdict_in_words(result.headline.at(None))
    for each in found:
        if each.text == text and (line is None or line in each.lines):
            found.remove(each)
            return [each._replace(is_headline=True), *found]
    if result.status == "unfinished" and found and not result.evidence:
        empty = [blank for blank in result.blanks if blank.verdict == "empty"]
        is_untouched = empty and all(blank.answer == "___" for blank in empty)
        if is_untouched and line in (None, empty[0].line):
            return found  # the headline only asks for them to be filled
    return [Finding([line] if line else [], text, True), *found]


def explanation_of(blank: BlankResult) -> str | None:
    """None for a blank that has nothing against it."""
    if blank.why:
        return verdict_in_words(blank.why)
    if blank.verdict == "wrong":
        return _("This blank does not give the expected result.")
    return _("Left empty.") if blank.verdict == "empty" else None
