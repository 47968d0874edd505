"""Keeping a copy of a course in a workspace, from a folder or a zip."""

import shutil
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from grader.course.course import EXERCISE_NAME, Course
from grader.errors import UserError
from grader.i18n import _
from grader.workspace.workspace import Workspace

MAX_FILES, MAX_MB = 5000, 200
# The last two: one name is both a file and a folder.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    ValueError,
    FileExistsError,
    IsADirectoryError,
)


class _File(NamedTuple):
    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]


def install_course(workspace: Workspace, source: Path) -> None:
    """Replace the workspace's course. If the new one is unusable, nothing changes."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, source.resolve().stem or "course")
        if source.is_dir():
            _copy(_in_folder(source), copy, source)
        else:
            _unzip(source, copy)
        _read_whole(copy, source)
        draft, old = workspace.state / "course.new", workspace.state / "course.old"
        for leftover in (draft, old):
            shutil.rmtree(leftover, ignore_errors=True)
        shutil.copytree(copy, draft)
    if workspace.own_course.exists():
        workspace.own_course.rename(old)
    draft.rename(workspace.own_course)
    shutil.rmtree(old, ignore_errors=True)


def _read_whole(copy: Path, source: Path) -> None:
    try:
        course = Course(copy)
        for name in course.names:
            course.exercise(name)
    except UserError as error:
        problem = error.problem.replace(str(copy.resolve()), str(source))
        raise UserError(problem.replace(str(copy), str(source)), error.suggestion) from None


def _in_folder(source: Path) -> Iterator[_File]:
    # An unzipped handout often sits one level down.
    tops = [*source.glob("course.toml")] or [*source.glob("*/course.toml")]
    if len(tops) != 1:
        raise _not_a_course(source)
    root = tops[0].parent
    folders = (folder for folder in root.iterdir() if EXERCISE_NAME.fullmatch(folder.name))
    for paths in (tops, *(folder.rglob("*") for folder in folders)):
        for path in filter(Path.is_file, paths):
            yield _File(path.relative_to(root).parts, path.stat().st_size, partial(_open, path))


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _unzip(source: Path, copy: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            _copy(_in_zip(archive, source), copy, source)
    except _DAMAGE:
        raise UserError(
            _("{path} is neither a folder nor a readable zip.").format(path=source),
            _("Download the course again."),
        ) from None


def _in_zip(archive: zipfile.ZipFile, source: Path) -> Iterator[_File]:
    members = {PurePosixPath(m.filename.replace("\\", "/")): m for m in archive.infolist()}
    for path, member in members.items():
        is_link = stat.S_ISLNK(member.external_attr >> 16)
        if is_link or path.is_absolute() or ".." in path.parts or ":" in str(path):
            raise UserError(
                _("{path} holds a link or an unsafe name: {name}.").format(path=source, name=path),
                _("Ask your teacher for another copy."),
            )
    tops = [path.parent for path in members if path.name == "course.toml"]
    tops = [top for top in tops if not top.parts] or tops
    if len(tops) != 1:
        raise _not_a_course(source)
    for path, member in members.items():
        if not member.is_dir() and tops[0] in path.parents:
            parts = path.relative_to(tops[0]).parts
            # zipfile never yields more bytes than `file_size`.
            yield _File(parts, member.file_size, partial(archive.open, member))


def _copy(files: Iterable[_File], copy: Path, source: Path) -> None:
    kept, size = [], 0
    for file in filter(_belongs, files):
        kept.append(file)
        size += file.size
        if len(kept) > MAX_FILES or size > MAX_MB * 10**6:
            text = _("{path} is too large for a course: over {files} files or {size} MB.")
            raise UserError(
                text.format(path=source, files=MAX_FILES, size=MAX_MB),
                _("Ask your teacher for another copy."),
            )
    for file in kept:
        target = copy.joinpath(*file.parts)
        target.parent.mkdir(parents=True, exist_ok=True)
        with file.open() as reader, target.open("wb") as writer:
            shutil.copyfileobj(reader, writer)


def _belongs(file: _File) -> bool:
    if any(part.startswith(".") or part == "__pycache__" for part in file.parts):
        return False
    return file.parts == ("course.toml",) or bool(EXERCISE_NAME.fullmatch(file.parts[0]))


def _not_a_course(source: Path) -> UserError:
    return UserError(
        _("{path} does not hold one course: look for its course.toml.").format(path=source),
        _("Give the folder or the zip that your teacher sent."),
    )
