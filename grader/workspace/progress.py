"""What a learner has passed and which hints they have seen, in `.learn/progress.json`."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from grader.errors import UserError
from grader.files import write_atomically
from grader.i18n import _

FORMAT = 1


class Entry(NamedTuple):
    checked: str = ""
    """A digest of the file at its last check."""
    passed: bool = False
    stuck_on: int = 0
    """The blank that this check was about."""
    hints: dict[str, int] = {}
    """For each blank, counted from 0, how many of its hints were shown."""


class Progress:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "progress.json"
        self.warnings: list[str] = []
        """For the learner to read: a damaged file was set aside, or nothing could be saved."""
        self.entries = self._read()

    def __getitem__(self, exercise: str) -> Entry:
        return self.entries.get(exercise, Entry())

    @property
    def last(self) -> str | None:
        """The exercise worked on last. Entries are kept in that order."""
        return next(reversed(self.entries), None)

    def update(self, exercise: str, change: Callable[[Entry], Entry]) -> None:
        """Apply a change to what is on disk now, which another command may have written."""
        from fasteners import InterProcessLock

        changed = change(self[exercise])
        try:
            self.path.parent.mkdir(exist_ok=True)
            with InterProcessLock(self.path.with_name("lock")):
                self.entries = self._read()
                self.entries[exercise] = change(self.entries.pop(exercise, Entry()))
                exercises = {name: entry._asdict() for name, entry in self.entries.items()}
                text = json.dumps({"format": FORMAT, "exercises": exercises}, indent=1)
                write_atomically(self.path, text + "\n")
        except OSError:
            self.entries[exercise] = changed
            self._warn(_("Your progress could not be saved in {path}."), self.path.parent)

    def _read(self) -> dict[str, Entry]:
        try:
            return self._parse(self.path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            self._set_aside()
            return {}

    def _parse(self, data: bytes) -> dict[str, Entry]:
        stored = json.loads(data)
        if stored["format"] > FORMAT:
            raise UserError(
                _("{path} comes from a newer version of learn.").format(path=self.path),
                _("Upgrade learn to go on."),
            )
        entries = {name: Entry(**fields) for name, fields in stored["exercises"].items()}
        for entry in entries.values():
            counts = (entry.stuck_on, *entry.hints.values())
            if not all(type(count) is int and count >= 0 for count in counts):
                raise ValueError("not a count")
        return entries

    def _set_aside(self) -> None:
        aside = self.path.with_name(f"progress.damaged-{os.urandom(3).hex()}.json")
        try:
            self.path.rename(aside)
        except OSError:
            aside = self.path
        self._warn(
            _(
                "Your progress file was damaged, and is kept as {path}. Your exercises are "
                "intact: `learn check --all` rebuilds your progress."
            ),
            aside,
        )

    def _warn(self, text: str, path: Path) -> None:
        if (warning := text.format(path=path)) not in self.warnings:
            self.warnings.append(warning)
