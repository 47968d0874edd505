"""Draw docs/check.svg, the README's picture, from a real run of `learn check`."""

import io
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.text import Text

from grader.course.course import Course

WIDTH = 84


def learn(folder: str, *arguments: str) -> str:
    settings = {"FORCE_COLOR": "1", "COLUMNS": str(WIDTH), "LEARN_LANG": "en", "TERM": "xterm"}
    command = [sys.executable, "-m", "grader", *arguments]
    done = subprocess.run(command, cwd=folder, env=os.environ | settings, capture_output=True)
    return done.stdout.decode()


with tempfile.TemporaryDirectory() as workspace:
    learn(workspace, "init")
    attempt = Course().exercise("04_couche").template.fill(["0", "z", "b"])
    Path(workspace, "exercises", "04_couche.py").write_text(attempt, encoding="utf-8")
    console = Console(record=True, width=WIDTH, file=io.StringIO())
    console.print(Text.from_ansi(learn(workspace, "check", "04").rstrip()))

# The picture must not fetch a font.
picture = re.sub(r"@font-face \{.*?\}", "", console.export_svg(title="learn check 04"), flags=re.S)
(Path(__file__).parents[1] / "docs" / "check.svg").write_text(picture, encoding="utf-8")
