"""Output for consoles and pipes that are not UTF-8."""

import codecs
import io
import sys
import unicodedata

_ASCII = {"✓": "+", "✗": "x", "○": "o", "│": "|", "→": "->", "…": "...", "·": "-", "−": "-"}
_ASCII |= {"×": "x", "≥": ">=", "≤": "<=", "≈": "~", "←": "<-", "’": "'", "œ": "oe", "\u00a0": " "}
_ASCII |= {"•": "*", "↑": "^", "↓": "v", "█": "#", "░": ".", "─": "-"} | dict.fromkeys(
    "┌┐└┘├┤┬┴┼", "+"
)


def _spell_in_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    characters = error.object[error.start : error.end]
    plain = (
        _ASCII.get(c) or unicodedata.normalize("NFKD", c).encode("ascii", "ignore").decode() or "?"
        for c in characters
    )
    return "".join(plain), error.end


def tolerate_any_encoding() -> None:
    """Where a console or a pipe cannot encode `✓` or `é`, write the nearest ASCII."""
    codecs.register_error("learn_ascii", _spell_in_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="learn_ascii")
