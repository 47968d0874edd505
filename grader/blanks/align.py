"""Aligning a learner's code with its template, to recover each answer.

An alignment is only a proposal. Diagnosis names a blank wrong once runs have proved it.
"""

import functools
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from grader.blanks.pattern import Match, match
from grader.blanks.statements import Statement, statements_of
from grader.blanks.template import Span, Template
from grader.blanks.tokens import BLANK, words

# A template statement is compared with this many of the learner's at most.
_MAX_CANDIDATES = 200
# Steps of search for each such statement. A real file takes a few hundred.
_FUEL = 50_000
_reference_words = functools.cache(words)


class Change(NamedTuple):
    """A statement of the template that the learner altered or removed."""

    given: Statement
    blanks: range
    now: Statement | None
    after: Statement | None
    """The learner's statement that it used to follow."""


class Alignment(NamedTuple):
    spans: list[Span | None]
    """Where each blank's answer stands, if it was found."""
    entangled: list[range]
    """Blanks whose answers cannot be told apart."""
    statements: list[Statement]
    changes: list[Change]


def align(template: Template, code: str, answers: Sequence[str] | None = None) -> Alignment:
    """`answers`, the reference ones, only settle which reading is the likeliest."""
    return _Aligner(template, code, answers).alignment()


class _Aligner:
    def __init__(self, template: Template, code: str, answers: Sequence[str] | None) -> None:
        self.given = template.statements
        self.own = statements_of(code)
        self.expected = (
            [*map(_reference_words, answers)] if answers else [None] * len(template.blanks)
        )
        self.blanks: list[range] = []
        for statement in self.given:
            first = self.blanks[-1].stop if self.blanks else 0
            self.blanks.append(range(first, first + statement.words.count(BLANK)))
        self.in_scope: dict[tuple[str, ...], list[int]] = {}
        for index, statement in enumerate(self.own):
            self.in_scope.setdefault(statement.scope, []).append(index)
        self.pairs: dict[int, int] = {}
        self.matches: dict[int, Match] = {}
        self.spans: list[Span | None] = [None] * len(template.blanks)

    def alignment(self) -> Alignment:
        self._pair_given_code()
        bodies = [i for i, statement in enumerate(self.given) if statement.words == (BLANK,)]
        # The most given code first, so that `return ___` cannot take the line of `return ___ + b`.
        patterns = sorted(
            (i for i, blanks in enumerate(self.blanks) if blanks and i not in bodies),
            key=lambda i: len(self.blanks[i]) - len(self.given[i].words),
        )
        for with_edits in (False, True):
            for i in patterns:
                if i not in self.pairs:
                    self._pair_pattern(i, with_edits)
        self._pair_altered_code()
        for i in bodies:
            self._find_body(i)
        entangled = [self.blanks[i] for i, found in self.matches.items() if found.ambiguous]
        changes = [self._change(i) for i in range(len(self.given)) if self._has_changed(i)]
        return Alignment(self.spans, entangled, self.own, changes)

    def _pair_given_code(self) -> None:
        for scope, own in self.in_scope.items():
            given = [i for i, s in enumerate(self.given) if s.scope == scope and not self.blanks[i]]
            if not given:
                continue
            matcher = SequenceMatcher(
                None, [self.given[i].shape for i in given], [self.own[j].shape for j in own], False
            )
            for a, b, size in matcher.get_matching_blocks():
                self.pairs.update(zip(given[a : a + size], own[b : b + size], strict=True))

    def _gap(self, i: int) -> list[int]:
        """The learner's unpaired statements between the paired neighbours of statement i."""
        scope = self.given[i].scope
        paired = [(g, o) for g, o in self.pairs.items() if self.given[g].scope == scope]
        low = max((o for g, o in paired if g < i), default=-1)
        high = min((o for g, o in paired if g > i), default=len(self.own))
        return [j for j in self._unpaired(scope) if low < j < high]

    def _unpaired(self, scope: tuple[str, ...]) -> list[int]:
        taken = set(self.pairs.values())
        return [j for j in self.in_scope.get(scope, ()) if j not in taken]

    def _pair_pattern(self, i: int, with_edits: bool) -> None:
        given = self.given[i]
        expected = [self.expected[blank] for blank in self.blanks[i]]
        fuel = iter(range(_FUEL))
        found = {
            j: reading
            for j in (self._gap(i) or self._unpaired(given.scope))[:_MAX_CANDIDATES]
            if (
                reading := match(
                    given.words, self.own[j].words, expected, fuel, with_edits=with_edits
                )
            )
        }
        if not found:
            return
        ranks = {j: (m.cost, self.own[j].depth != given.depth) for j, m in found.items()}
        best = min(ranks.values())
        ties = [j for j in found if ranks[j] == best]
        twins = [k for k, other in enumerate(self.given) if k >= i and other.shape == given.shape]
        if len(ties) > len(twins):
            return
        self.pairs[i], self.matches[i] = ties[0], found[ties[0]]
        tokens = self.own[ties[0]].tokens
        for blank, (first, stop) in zip(self.blanks[i], self.matches[i].ranges, strict=True):
            end = tokens[stop - 1].end if stop else tokens[0].start
            self.spans[blank] = Span(tokens[first].start if first < stop else end, end)

    def _pair_altered_code(self) -> None:
        for i, given in enumerate(self.given):
            if i in self.pairs or self.blanks[i]:
                continue
            likeness = {
                j: SequenceMatcher(None, given.words, self.own[j].words[:200]).ratio()
                + (self.own[j].words[:2] == given.words[:2])
                for j in self._gap(i)[:_MAX_CANDIDATES]
            }
            if likeness and max(likeness.values()) > 0.5:
                self.pairs[i] = max(likeness, key=likeness.__getitem__)

    def _find_body(self, i: int) -> None:
        """A blank alone on its line stands for all that was written between its neighbours."""
        if i and i - 1 not in self.pairs:
            return
        if i + 1 in self.pairs:  # the body may repeat the line that follows it
            following = self.own[self.pairs[i + 1]]
            repeats = [j for j in self._gap(i + 1) if self.own[j].shape == following.shape]
            self.pairs[i + 1] = max([self.pairs[i + 1], *repeats])
        first = stop = self.pairs[i - 1] + 1 if i else 0
        taken = set(self.pairs.values())
        while (
            stop < len(self.own)
            and stop not in taken
            and self.own[stop].depth >= self.given[i].depth
        ):
            stop += 1
        if first < stop:
            self.spans[self.blanks[i][0]] = Span(self.own[first].start, self.own[stop - 1].end)

    def _has_changed(self, i: int) -> bool:
        given = self.given[i]
        if given.words == (BLANK,):
            return self.spans[self.blanks[i][0]] is None
        if i not in self.pairs:
            return True
        own = self.own[self.pairs[i]]
        altered = self.matches[i].cost > 0 if self.blanks[i] else own.words != given.words
        return altered or own.depth != given.depth

    def _change(self, i: int) -> Change:
        now = self.own[self.pairs[i]] if i in self.pairs else None
        before = max((g for g in self.pairs if g < i), default=None)
        after = None if before is None else self.own[self.pairs[before]]
        return Change(self.given[i], self.blanks[i], now, after)
