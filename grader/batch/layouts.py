"""Recognising whose files are whose: Moodle, Canvas, or a folder or a zip for each student."""

import io
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from grader.batch.entries import (
    Entry,
    File,
    Folder,
    Refused,
    TooLarge,
    Unreadable,
    disk_entries,
    is_clutter,
    zip_entries,
)
from grader.batch.notices import Notice, quoted, refusal
from grader.batch.outputs import is_output_folder
from grader.course.course import EXERCISE_NAME, fold
from grader.errors import UserError
from grader.files import printable
from grader.i18n import _

Platform = Literal["Moodle", "Canvas"]

ARCHIVE = re.compile(r"\.(zip|rar|7z|tar|tgz|tar\.(gz|bz2|xz))$", re.IGNORECASE)
# Moodle's default group has no id.
_MOODLE = re.compile(r"(?P<name>.*?)(_(?P<id>[0-9]+))?_assignsubmission_[a-z]+(_(?P<file>.*))?")
_CANVAS = re.compile(
    r"(?P<name>(LATE_)?anon|[^\s.]*?)(?P<late>_LATE)?_(?P<id>[0-9]+|(?<=anon_)[0-9A-Za-z]{5})"
    r"_([0-9]+_|(?=(text|link)\.html$))(?P<file>.+)"
)
_PART_OF_ONE_WORK = re.compile(r"(ex|exo|exerci[cs]es?|solutions?|src|tp|td)[ _-]*[0-9]*")
_MAX_WRAPPERS = 4


class Submission(NamedTuple):
    id: str
    name: str
    platform: Platform | None
    """Set when `id` is the one that this platform knows the student by."""
    entries: list[Entry]
    late: bool = False


class ClassList(NamedTuple):
    submissions: list[Submission]
    notices: list[Notice]
    """About what belongs to no student."""


@contextmanager
def open_class(source: Path, out: Path) -> Iterator[ClassList]:
    if not source.exists():
        raise FileNotFoundError(2, "", str(source))
    if source.resolve() in (out.resolve(), out.resolve() / "feedback"):
        raise UserError(
            _("The marks would be written among the submissions."),
            _("Give `--out` a folder of its own, such as `marks`."),
        )
    advice = _("Give the zip that the platform made, or a folder with one folder for each student.")
    with source.open("rb") if source.is_file() else io.BytesIO() as file:
        try:
            top = zip_entries(file) if source.is_file() else disk_entries(str(source))
        except Unreadable as error:
            raise UserError(refusal([str(source)], str(error)).text, advice) from None
        if out.resolve().is_relative_to(source.resolve()):
            ours, *deeper = out.resolve().relative_to(source.resolve()).parts
            top = [e for e in top if e.name != ours or (deeper and not _is_output(e))]
        found = _recognise(_unwrapped(top, source))
        if not found.submissions or _is_one_workspace(found.submissions):
            raise UserError(_("No class was found in {path}.").format(path=source), advice)
        yield found


def _is_one_workspace(submissions: list[Submission]) -> bool:
    ids = {submission.id for submission in submissions}
    return "exercises" in ids and (ids <= {"exercises", "solutions"} or "grader" in ids)


def _unwrapped(entries: list[Entry], source: Path) -> list[Entry]:
    """Go down through the folders that zipping or unzipping put around a whole class."""
    level = entries
    for _level in range(_MAX_WRAPPERS):
        holders = list(islice((e for e in level if _holds_work(e) and not _is_output(e)), 2))
        if len(holders) != 1 or _is_from_platform(level):
            break
        try:
            inside = _inside(holders[0])
        except (Unreadable, TooLarge):
            break
        beside = [entry for entry in level if entry is not holders[0]]
        if not _is_from_platform(inside) and not _may_be_class(inside):
            break
        level = inside + beside
        # On disk, `alice/old/` and `alice/new/` are more likely one student than a class of two.
        is_expected = source.is_file() or holders[0].name == source.resolve().name
        if is_expected or _is_from_platform(inside) or sum(map(_holds_work, inside)) > 2:
            entries = level
    return entries


def _inside(entry: Entry) -> list[Entry]:
    if isinstance(entry, File):
        return zip_entries(io.BytesIO(entry.read(10**8)))
    return entry.entries() if isinstance(entry, Folder) else []


def _holds_work(entry: Entry) -> bool:
    if is_clutter(entry.name):
        return False
    if isinstance(entry, Refused):  # a link may stand where a student's folder would
        return "/" not in entry.name
    return isinstance(entry, Folder) or bool(ARCHIVE.search(entry.name))


def _may_be_class(entries: list[Entry]) -> bool:
    names = [fold(ARCHIVE.sub("", entry.name)) for entry in entries if not is_clutter(entry.name)]
    loose_code = sum(name.endswith((".py", ".ipynb")) for name in names)
    return sum(map(_holds_work, entries)) > 2 * loose_code and not any(
        _PART_OF_ONE_WORK.fullmatch(name)
        or (EXERCISE_NAME.fullmatch(name) and len(name.partition("_")[0]) <= 2)
        for name in names
    )


def _is_from_platform(entries: list[Entry]) -> bool:
    return any(_MOODLE.fullmatch(entry.name) for entry in entries) or _is_canvas(entries)


def _is_canvas(entries: list[Entry]) -> bool:
    """Most files are named as Canvas does, and an id has one name: `ana_2027_01_x.zip` fails."""
    visible = [e for e in entries if not is_clutter(e.name)]
    matches = [m for e in visible if not isinstance(e, Folder) and (m := _CANVAS.fullmatch(e.name))]
    people = {(match["id"], match["name"]) for match in matches}
    others = len(visible) - len(matches)
    return len(matches) >= max(others / 3, 1) and len(people) == len(dict(people))


def _is_output(entry: Entry, depth: int = 3) -> bool:
    """A folder of marks, or one that holds nothing but such folders."""
    if not isinstance(entry, Folder) or not depth:
        return False
    try:
        inside = entry.entries()
    except Unreadable:
        return False
    return is_output_folder(child.name for child in inside) or (
        bool(inside) and all(_is_output(child, depth - 1) for child in inside)
    )


def _recognise(entries: list[Entry]) -> ClassList:
    students: dict[str, Submission] = {}
    notices, strays, canvas = [], [], _is_canvas(entries)
    for entry in entries:
        if found := _owner(entry, canvas):
            known = students.setdefault(found.id, found)
            if known is not found:
                known.entries.extend(found.entries)
        elif isinstance(entry, Refused):
            notices.append(refusal([entry.name], entry.why))
        elif not is_clutter(entry.name) or (isinstance(entry, Folder) and entry.name[0] == "."):
            strays.append(entry.name)
    for serious in (True, False):
        names = [n for n in strays if (".py" in n.lower() or ".ipynb" in n.lower()) == serious]
        if names:
            text = _("In no student's folder, so not graded: {files}.")
            notices.append(Notice(text.format(files=quoted(names, 200)), serious))
    return ClassList(in_order(list(students.values())), notices)


def in_order(submissions: list[Submission]) -> list[Submission]:
    return sorted(submissions, key=lambda submission: (fold(submission.name), submission.id))


def _owner(entry: Entry, canvas: bool) -> Submission | None:
    """The submission that a top-level entry is, or is a part of."""
    if entry.name.startswith("._"):
        return None
    if match := _MOODLE.fullmatch(entry.name):
        name, part = tidy(match["name"]), _renamed(entry, match["file"] or "")
        return Submission(match["id"] or name, name, "Moodle" if match["id"] else None, [part])
    if canvas and not isinstance(entry, Folder) and (match := _CANVAS.fullmatch(entry.name)):
        late = bool(match["late"]) or match["name"] == "LATE_anon"
        name, part = tidy(match["name"].removeprefix("LATE_")), _renamed(entry, match["file"])
        return Submission(match["id"], name, "Canvas", [part], late)
    if not _holds_work(entry) or _is_output(entry):
        return None
    if isinstance(entry, Folder):
        return Submission(printable(entry.name), tidy(entry.name), None, [_renamed(entry, "")])
    name = ARCHIVE.sub("", entry.name)
    return Submission(printable(name), tidy(name), None, [entry])


def _renamed(entry: Entry, name: str) -> Entry:
    """The entry without the student's name. A student's own folder is left with none."""
    return entry._replace(name=name if name or isinstance(entry, Folder) else entry.name)


def tidy(name: str) -> str:
    return " ".join(printable(unicodedata.normalize("NFC", name)).split())
