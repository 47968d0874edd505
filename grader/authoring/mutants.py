"""Small changes to an answer, each of which a good check must notice."""

import ast
import builtins
import keyword
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from grader.blanks.statements import statements_of
from grader.blanks.tokens import Token, tokenize, words
from grader.course.exercise import Exercise

_SWAPS = {
    "+": ["-"], "-": ["+"], "*": ["+", "/"], "/": ["*"], "//": ["/"], "%": ["//"], "**": ["*"],
    "@": ["*"], "+=": ["-="], "-=": ["+="], "*=": ["+="], "and": ["or"], "or": ["and"],
    ">": [">=", "<"], ">=": [">", "<="], "<": ["<=", ">"], "<=": ["<", ">="],
    "==": ["!="], "!=": ["=="], "not": [""], "True": ["False"], "False": ["True"],
    "min": ["max"], "max": ["min"], "sum": ["max"], "all": ["any"], "any": ["all"],
}  # fmt: skip
_OTHER_NAMES = 2


class Mutant(NamedTuple):
    before: str
    after: str
    """The answer or, where it has several lines, the one that changed. A waiver quotes it."""
    code: str
    """The whole file."""


def mutants_of(exercise: Exercise, index: int) -> list[Mutant]:
    """Each mutant of one blank's answer that is valid Python."""
    answer = exercise.blanks[index].answer or ""
    found = {}
    for mutant in _mutate(answer, _variables_near(exercise, index)):
        mutant = mutant.strip()
        code = exercise.solution_with(index, mutant)
        if words(mutant) != words(answer) and _parses(code):
            lines = zip(answer.split("\n"), mutant.split("\n"), strict=False)
            before, after = next((pair for pair in lines if pair[0] != pair[1]), (answer, mutant))
            found[mutant] = Mutant(before.strip(), after.strip(), code)
    return list(found.values())


def _mutate(answer: str, variables: list[str]) -> Iterator[str]:
    tokens = [token for token in tokenize(answer) if token.word != "\n"]
    spelled = [token.word for token in tokens]

    def replaced(first: Token, last: Token, text: str) -> str:
        return answer[: first.start] + text + answer[last.end :]

    if _parses(f"({answer})") and spelled not in (["0"], ["0.0"]):
        yield f"-{answer}" if len(tokens) == 1 else f"-({answer})"
    has_matrices = bool({"@", "dot"}.intersection(spelled))
    # The wording of an exception is the learner's own.
    free = {t for s in statements_of(answer) if s.words[0] == "raise" for t in s.tokens[2:]}
    for n, token in enumerate(tokens):
        if token in free:
            continue
        word, before, after = (
            token.word,
            "".join(spelled[n - 1 : n]),
            "".join(spelled[n + 1 : n + 2]),
        )
        for other in _SWAPS.get(word, ()):
            yield replaced(token, token, other)
        if word.isdecimal():
            yield replaced(token, token, str(int(word) + 1))
        elif word[0].isdecimal():
            yield replaced(token, token, repr(float(word) + 1))
        elif word[-1] in "\"'" and not word.endswith(word[-1] * 3):
            yield replaced(token, token, f"{word[:-1]}?{word[-1]}")
        elif word == "T" and before == ".":
            yield replaced(tokens[n - 1], token, "")
        elif word in variables and before != "." and after not in ("=", "("):
            for other in [name for name in variables if name != word][:_OTHER_NAMES]:
                yield replaced(token, token, other)
        if has_matrices and word.isidentifier() and word != "T" and after not in (".", "("):
            yield replaced(token, token, f"{word}.T")
        if (
            word == ","
            and 1 < n < len(tokens) - 2
            and (spelled[n - 2], spelled[n + 2]) == ("(", ")")
        ):
            yield replaced(tokens[n - 1], tokens[n + 1], f"{after}, {before}")


def _variables_near(exercise: Exercise, index: int) -> list[str]:
    """The variables that exist at a blank, those in its answer first, then the nearest ones."""
    place = exercise.template.blanks[index].start
    statements = [s for s in exercise.template.statements if s.start <= place]
    names = []
    for spelled in (
        words(exercise.blanks[index].answer or ""),
        *(s.words for s in reversed(statements) if s.scope == statements[-1].scope),
    ):
        if spelled[0] not in ("import", "from"):
            for before, word, after in zip(
                ("", *spelled), spelled, (*spelled[1:], ""), strict=False
            ):
                is_name = word.isidentifier() and not keyword.iskeyword(word) and "__" not in word
                if is_name and before != "." and after != "(" and not hasattr(builtins, word):
                    names.append(word)
    imported = {s.words[-1] for s in statements if s.words[0] in ("import", "from")}
    return [name for name in dict.fromkeys(names) if name not in imported | {"self"}]


def _parses(code: str) -> bool:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(code)
    except SyntaxError:
        return False
    return True
