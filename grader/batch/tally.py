"""What a class got wrong, counted as the students go by."""

import functools
from collections import Counter, defaultdict
from typing import NamedTuple

from grader.batch.notices import shorten
from grader.blanks.tokens import words
from grader.result import Result

_LONGEST_ANSWER = 200


class WrongAnswer(NamedTuple):
    text: str
    students: int
    mistake: str | None


class MissedBlank(NamedTuple):
    exercise: str
    position: int
    wrong: int
    empty: int
    handed_in: int
    """How many files there were for the exercise."""
    answers: list[WrongAnswer]


class Tally:
    def __init__(self) -> None:
        self.handed_in: Counter[str] = Counter()
        self.worked_on: Counter[str] = Counter()
        self.errors: dict[str, Result] = {}
        """The first grader error of each exercise."""
        self._empty: Counter[tuple[str, int]] = Counter()
        self._wrong: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
        self._first: dict[tuple[str, int, str], tuple[str, str | None]] = {}

    def add(self, result: Result) -> None:
        name = result.exercise
        if result.status == "missing":
            return
        self.handed_in[name] += 1
        if result.status == "grader_error":
            self.errors.setdefault(name, result)
        empty = 0
        for index, blank in enumerate(() if result.status == "passed" else result.blanks):
            if blank.verdict == "empty":
                self._empty[name, index] += 1
                empty += 1
            elif blank.verdict == "wrong":
                answer = shorten(blank.answer, _LONGEST_ANSWER)
                key = _spelling(answer)
                self._wrong[name, index][key] += 1
                self._first.setdefault((name, index, key), (answer, blank.mistake))
        self.worked_on[name] += not empty or empty < len(result.blanks)

    def most_missed(self, blanks: int, answers: int) -> list[MissedBlank]:
        missed = []
        for name, index in sorted({*self._empty, *self._wrong}):
            counts = self._wrong[name, index]
            commonest = [
                WrongAnswer(
                    self._first[name, index, key][0], count, self._first[name, index, key][1]
                )
                for key, count in counts.most_common(answers)
            ]
            figures = (counts.total(), self._empty[name, index], self.handed_in[name])
            missed.append(MissedBlank(name, index, *figures, commonest))
        return sorted(missed, key=lambda b: (-b.wrong - b.empty, -b.wrong))[:blanks]


@functools.lru_cache(maxsize=5000)
def _spelling(answer: str) -> str:
    """The same for `x*w` and `x * w`."""
    return " ".join(words(answer))
