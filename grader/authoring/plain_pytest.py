"""Running a suite as its author would, under plain pytest, to compare our outcomes with.

This module is also the plugin that reports from within that pytest.
"""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from grader.errors import UserError
from grader.i18n import _

LONGEST = 600
"""Seconds."""
_REPORT = ".outcomes"


class Plain(NamedTuple):
    file: str
    check: str
    """Empty when the file could not be imported."""
    ending: str
    """passed, failed or skipped. An expected failure counts as skipped."""
    reason: str


def run_plain(folder: Path, files: Sequence[str]) -> list[Plain]:
    """One entry for each report: a check has several."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
    options = ["-p", __name__, "-p", "no:cacheprovider", "--disable-plugin-autoload", "--tb=short"]
    options += ["-c", os.devnull, "--rootdir", str(folder), "--confcutdir", str(folder)]
    (folder / _REPORT).touch()
    try:
        done = subprocess.run(
            [sys.executable, "-B", "-X", "utf8", "-m", "pytest", *options, *files],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=LONGEST,
        )
    except subprocess.TimeoutExpired:
        raise UserError(
            _("Under plain pytest, the solution takes over {seconds} s.").format(seconds=LONGEST),
            _("Give a quicker solution, or lighter checks."),
        ) from None
    lines = (folder / _REPORT).read_text(encoding="utf-8").splitlines()
    if not lines and done.returncode != 5:  # 5: there is no check
        return [Plain(files[0], "", "failed", _reason(done.stderr.decode(errors="replace")))]
    return [Plain(*json.loads(line)) for line in lines]


def _reason(account: str) -> str:
    lines = account.strip().splitlines() or [""]
    return next((line[1:] for line in lines if line.startswith("E ")), lines[-1]).strip()[:200]


_report = os.path.abspath(_REPORT)


def pytest_runtest_logreport(report: Any) -> None:
    is_excused = not report.failed and hasattr(report, "wasxfail")
    file, _, check = report.nodeid.partition("::")
    entry = file, check, "skipped" if is_excused else report.outcome, _reason(report.longreprtext)
    with open(_report, "a", encoding="utf-8") as stream:
        stream.write(json.dumps(entry) + "\n")


def pytest_collectreport(report: Any) -> None:
    if report.failed:
        pytest_runtest_logreport(report)
