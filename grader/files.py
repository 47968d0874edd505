"""Reading and writing users' text."""

import contextlib
import os
import re
from pathlib import Path

from grader.errors import UserError
from grader.i18n import _

# Control characters but the newline and the tab, bidirectional overrides and lone surrogates.
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def decode(data: bytes) -> str | None:
    """Text with plain newlines, however an editor saved it. None if it is not text."""
    from charset_normalizer import from_bytes  # slow to import, and `learn list` reads no text

    # The first encoding that fits wins. Left to judge how much the text looks like prose, the
    # library takes UTF-8 code or a list of names for Windows-1252 a few times in a hundred.
    encodings = ["utf_8", "utf_16", "cp1252"]
    best = from_bytes(data, steps=1, chunk_size=1, threshold=100, cp_isolation=encodings).best()
    return None if best is None else str(best).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    text = decode(path.read_bytes())
    if text is None:
        raise UserError(
            _("{path} is not a text file.").format(path=path), _("Save it again as UTF-8 text.")
        )
    return text


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace a file so that a kill at any moment leaves either the old or the new one."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    except BaseException as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        if isinstance(error, OSError):  # the user has never heard of the draft
            error.filename, error.filename2 = str(path), None
        raise


def printable(text: str) -> str:
    """The text with whatever a terminal would obey spelled out, as in `\\x1b`."""
    return re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)
