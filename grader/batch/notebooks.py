"""A Jupyter notebook as the Python file that it amounts to."""

import json
import re

from grader.batch.entries import Unreadable
from grader.files import decode
from grader.i18n import _

# `% 2` and `!= 0` at the start of a line carry on an expression.
_MAGIC_LINE = re.compile(r"^([ \t]*)(?:%%?[A-Za-z]|!(?!=)).*", re.MULTILINE)
_OTHER_LANGUAGE = re.compile(r"\s*%%(bash|sh|shell|script|html|javascript|js|latex|markdown|sql)\b")


def notebook_code(data: bytes) -> bytes:
    """The code cells in order, without their `%` and `!` lines."""
    try:
        cells = json.loads(decode(data) or "", strict=False)["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Unreadable(_("the notebook is damaged")) from None
    code = "\n\n".join(text.rstrip() for text in sources if not _OTHER_LANGUAGE.match(text))
    # An indented line may be all that its block holds.
    code = _MAGIC_LINE.sub(lambda line: line[1] and line[1] + "pass", code)
    return (code + "\n").encode(errors="replace")
