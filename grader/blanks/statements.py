"""Cutting code into statements, even when its brackets do not match."""

from collections.abc import Iterator
from typing import NamedTuple

from grader.blanks.tokens import CLOSERS, OPENERS, Token, tokenize

_HEADERS = frozenset(
    {"def", "class", "if", "elif", "else", "for", "while", "try", "except", "finally", "with"}
)
_NEVER_IN_BRACKETS = frozenset({"def", "class", "return", "import", "while", "elif", "try", "with"})
_WANTS_MORE = OPENERS | {",", "+", "-", "*", "/", "@", "and", "or"}


class Statement(NamedTuple):
    """A simple statement, or the header of a compound one."""

    tokens: tuple[Token, ...]
    words: tuple[str, ...]
    depth: int
    scope: tuple[str, ...]
    """Names of the enclosing classes and functions. A `def` line is in its own scope."""

    @property
    def shape(self) -> object:
        """Equal for the same words in the same place, however they are spaced."""
        return self.words, self.depth, self.scope

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end


def statements_of(source: str) -> list[Statement]:
    found = []
    blocks: list[tuple[int, tuple[str, ...]]] = []  # indentation and scope of each open block
    for indent, tokens in _cut(source):
        while blocks and blocks[-1][0] >= indent:
            blocks.pop()
        scope = blocks[-1][1] if blocks else ()
        if tokens[0].word in ("def", "class") and len(tokens) > 1:
            scope = (*scope[-8:], tokens[1].word)
        tokens = _without_annotation(tokens)
        found.append(Statement(tuple(tokens), tuple([t.word for t in tokens]), len(blocks), scope))
        if tokens[0].word in _HEADERS:
            blocks.append((indent, scope))
    return found


def _cut(source: str) -> Iterator[tuple[int, list[Token]]]:
    """Each statement's indentation and tokens."""
    current: list[Token] = []
    brackets: list[str] = []
    indent, line_start = 0, 0
    new_line = True
    for token in tokenize(source):
        word = token.word
        if word == "\n":
            new_line, line_start = True, token.end
            continue
        if new_line:
            new_line = False
            column = len(source[line_start : token.start].expandtabs(4))
            if not (brackets and _continues(current[-1].word, word, brackets[-1], column > indent)):
                if current:
                    yield indent, current
                current, brackets, indent = [], [], column
        if word == ";" and not brackets:
            if current:
                yield indent, current
            current = []
            continue
        current.append(token)
        if word in OPENERS:
            brackets.append(word)
        elif word in CLOSERS and brackets:
            brackets.pop()
        elif word == ":" and not brackets and current[0].word in _HEADERS:
            yield indent, current
            current, indent = [], indent + 1
    if current:
        yield indent, current


def _continues(previous: str, word: str, bracket: str, indented: bool) -> bool:
    """Whether a line inside brackets belongs to them, or they were never closed."""
    if word in _NEVER_IN_BRACKETS or (previous == ":" and bracket != "{"):
        return False
    return indented or word in CLOSERS or previous in _WANTS_MORE


def _without_annotation(tokens: list[Token]) -> list[Token]:
    """`z: float = 1` as `z = 1`."""
    colon = 3 if len(tokens) > 3 and tokens[1].word == "." else 1
    if len(tokens) > colon and tokens[colon].word == ":":
        for equals in range(colon, len(tokens)):
            if tokens[equals].word == "=":
                return tokens[:colon] + tokens[equals:]
    return tokens
