"""A course: a folder with course.toml and one folder for each exercise."""

import os
import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from grader.course.exercise import Exercise, read_limits, read_packages
from grader.course.table import Table
from grader.errors import UserError
from grader.i18n import LANGUAGES, _
from grader.limits import Limits
from grader.result import Wording

FORMAT = 1
BUILT_IN = Path(__file__).parents[1] / "neural_course"
EXERCISE_NAME = re.compile(r"([0-9]+)_(\w+)")


class Chapter(NamedTuple):
    title: Wording
    first: int
    """The number of its first exercise."""


class Course:
    def __init__(self, folder: Path = BUILT_IN) -> None:
        self.folder = folder.resolve()
        if not (folder / "course.toml").is_file():
            raise UserError(
                _("{path} is not a course: it has no course.toml.").format(path=folder),
                _("Give the course's own folder, or make one with `learn course new`."),
            )
        table = Table.read(folder / "course.toml")
        if table.get("format", int) != FORMAT:
            raise table.error(
                "format",
                _("this version of learn reads format {format} only.").format(format=FORMAT),
                _("Upgrade learn, or correct the number."),
            )
        table.only("format", "title", "languages", "packages", "limits", "chapters")
        self.title = table.wording("title", self.folder.name)
        self.languages = table.strings("languages")
        """When set, `verify` demands lessons, hints and messages in each of these."""
        if not set(self.languages) <= set(LANGUAGES):
            raise table.error(
                "languages",
                _("learn does not have one of these languages."),
                _("Use: {keys}.").format(keys=", ".join(LANGUAGES)),
            )
        self.packages = read_packages(table)
        self.limits = read_limits(table, Limits())
        self.chapters = tuple(
            Chapter(chapter.only("title", "first").wording("title"), chapter.get("first", int))
            for chapter in table.tables("chapters")
        )
        self.names = sorted(_exercise_names(folder), key=number_of)
        for name, following in zip(self.names, self.names[1:], strict=False):
            if number_of(name) == number_of(following):
                raise UserError(
                    _("{first} and {second} have the same number.").format(
                        first=folder / name, second=folder / following
                    ),
                    _("Rename one of the two folders."),
                )
        self._exercises: dict[str, Exercise] = {}

    def exercise(self, name: str) -> Exercise:
        """The exercise of that exact name, read when it is first needed."""
        if name not in self._exercises:
            self._exercises[name] = Exercise(self.folder / name, self.limits, self.packages)
        return self._exercises[name]

    def title_of(self, name: str) -> Wording:
        """Much quicker than reading the whole exercise."""
        table = Table.read(self.folder / name / "exercise.toml", until="\n[[blanks]]")
        return table.wording("title") if "title" in table.values else self.exercise(name).title

    def resolve(self, query: str) -> str:
        """The full name for `03`, `3`, `sigmoide`, `03_sigmoide` or a path."""
        stem = fold(re.split(r"[/\\]", query.rstrip("/\\"))[-1]).removesuffix(".py")
        spellings: dict[str, str] = {}
        for name in reversed(self.names):
            spellings[fold(name)] = spellings[fold(name.partition("_")[2])] = name
            spellings[str(number_of(name)).lstrip("0")] = name
        if stem and (found := spellings.get(stem) or spellings.get(stem.lstrip("0"))):
            return found
        close = [] if stem.isdigit() else get_close_matches(stem, spellings, 1)
        raise UserError(
            _("There is no exercise `{name}`.").format(name=query),
            _("Did you mean `{name}`?").format(name=spellings[close[0]])
            if close
            else _("`learn list` shows them all."),
        )

    def select(self, selection: str) -> list[str]:
        """The names for a selection such as `01-05,09`."""
        chosen: set[str] = set()
        for part in filter(None, re.split(r"[,;\s]+", re.sub(r"\s*[-–]\s*", "-", selection))):
            ends = sorted(self.names.index(self.resolve(end)) for end in part.split("-"))
            chosen.update(self.names[ends[0] : ends[-1] + 1])
        return [name for name in self.names if name in chosen] or [self.resolve(selection)]


def _exercise_names(folder: Path) -> Iterator[str]:
    for path in folder.iterdir():
        if EXERCISE_NAME.fullmatch(path.name) and path.is_dir():
            yield path.name
        elif path.name[0] not in "._" and os.path.exists(path / "exercise.toml"):
            raise UserError(
                _("{path} is not named like an exercise.").format(path=path),
                _("Name it like `03_my_title`, or start its name with `_` to leave it out."),
            )


def number_of(name: str) -> int:
    return int(name.partition("_")[0])


def fold(text: str) -> str:
    """Lower case without accents, for names as people type them."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
