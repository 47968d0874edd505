"""The messages that the code uses, and those that the French catalogues hold."""

import ast
from pathlib import Path

import polib

import grader
from grader.course.course import BUILT_IN
from grader.i18n import LOCALES

PACKAGE = Path(grader.__file__).parent


def used_messages():
    """Each message's key, with the file that uses it."""
    found = {}
    for path in sorted(p for p in PACKAGE.rglob("*.py") if BUILT_IN not in p.parents):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            name = isinstance(node, ast.Call) and getattr(node.func, "id", None)
            if name in ("_", "ngettext", "message") and isinstance(node.args[0], ast.Constant):
                found.setdefault(node.args[0].value, path.relative_to(PACKAGE).as_posix())
    return found


def french_entries():
    """Every entry but those that translate click's own messages."""
    paths = (path for path in sorted(LOCALES.rglob("*.po")) if path.stem != "click")
    return [entry for path in paths for entry in polib.pofile(str(path))]
