"""The instructor's Moodle worksheet or Canvas export: who is in it, and their marks filled in."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from grader.batch.layouts import Platform, Submission, in_order, tidy
from grader.batch.notices import Notice, quoted
from grader.batch.sheets import Row, number_in, plain, read_sheet
from grader.errors import UserError
from grader.i18n import _

_MOODLE_ID = ("identifier", "identifiant")
_MOODLE_MARK = ("grade", "note")
_CANVAS_NAME = ("student", "etudiant", "lastname")
_ID = re.compile(r"\D*?0*([0-9]+)(?:[.,]0+)?")
_CANVAS_ASSIGNMENT = re.compile(r"(.*?)\s*\(([0-9]+)\)", re.DOTALL)


class Member(NamedTuple):
    id: str
    name: str
    group: str
    row: Row


class Gradebook:
    def __init__(self, path: Path, column: str | None = None) -> None:
        """`column` names the assignment in a Canvas export, which holds them all."""
        advice = _("Give Moodle's grading worksheet, in French or English, or Canvas's export.")
        self.sheet = sheet = read_sheet(path, lambda t: _is_moodle(t) or _is_canvas(t), advice)
        is_moodle = _is_moodle(set(map(plain, sheet.header.cells)))
        self.platform: Platform = "Moodle" if is_moodle else "Canvas"
        self.members: dict[str, Member] = {}
        self.notices: list[Notice] = []
        if is_moodle:
            self._read_members(_MOODLE_ID, [sheet.column("full name", "nom complet")])
            self.column = sheet.column(*_MOODLE_MARK) or 0
            most = sheet.column("maximum grade", "note maximale")
            maxima = [m.row.cells[most] for m in self.members.values() if most is not None]
        else:
            self._read_members(("id",), [sheet.column(*_CANVAS_NAME), sheet.column("firstname")])
            self.column = self._canvas_column(column)
            maxima = [row.cells[self.column] for row in sheet.rows if _is_points_possible(row)]
        self.maxima = {number_in(cell) for cell in set(maxima) if cell}
        self.title = sheet.header.cells[self.column]

    def _read_members(self, id_titles: tuple[str, ...], name_columns: list[int | None]) -> None:
        sheet = self.sheet
        ids, groups = sheet.column(*id_titles) or 0, sheet.column("group", "groupe")
        for row in sheet.rows:
            name = tidy(", ".join(row.cells[n] for n in name_columns if n is not None))
            if not (match := _ID.fullmatch("".join(row.cells[ids].split()))):
                if name and not _is_points_possible(row):
                    text = _("Line {line} of the gradebook has no id, so it gets no mark: {name}.")
                    self.notices.append(Notice(text.format(line=row.line, name=name)))
            elif match[1] in self.members:
                problem = _("the id {id} is also on line {line}.")
                problem = problem.format(id=match[1], line=self.members[match[1]].row.line)
                raise sheet.error(row, problem, _("Keep one of the two lines."))
            else:
                group = "" if groups is None else plain(row.cells[groups])
                self.members[match[1]] = Member(match[1], name, group, row)

    def _canvas_column(self, wanted: str | None) -> int:
        """The one asked for, or the only one, or the only one that has no marks yet."""
        titles = self.sheet.header.cells
        found = {
            n: m for n, title in enumerate(titles) if (m := _CANVAS_ASSIGNMENT.fullmatch(title))
        }
        if wanted:
            chosen = [
                n for n, m in found.items() if plain(wanted) in map(plain, (m[0], m[1], m[2]))
            ]
        else:
            empty = [n for n in found if not any(m.row.cells[n] for m in self.members.values())]
            chosen = list(found) if len(found) == 1 else empty
        if len(chosen) == 1:
            return chosen[0]
        raise UserError(
            _("It is not clear which column of {path} takes the marks.").format(
                path=self.sheet.path
            ),
            _("Give `--column` one of: {titles}.").format(
                titles=quoted([titles[n] for n in found], 40)
            )
            if found
            else _("Create the assignment in Canvas, then export the gradebook again."),
        )

    def scale(self, asked: float | None) -> float:
        """The gradebook's maximum. On any other, the platform would take wrong marks."""
        path, maximum = self.sheet.path, next(iter(self.maxima)) if len(self.maxima) == 1 else None
        if maximum and asked and asked != maximum:
            raise UserError(
                _("{path} expects marks out of {maximum:g}.").format(path=path, maximum=maximum),
                _("Remove `--scale`, or change the maximum on the platform."),
            )
        if not (scale := maximum or asked):
            raise UserError(
                _("{path} does not give one maximum mark.").format(path=path),
                _("Give it with `--scale`."),
            )
        return scale

    def enrol(self, submissions: list[Submission]) -> list[Submission]:
        """The submissions under the gradebook's names. A group's becomes one for each member."""
        other = {s.platform for s in submissions} - {None, self.platform}
        if other:
            problem = _("The submissions come from {one}, and the gradebook from {other}.")
            raise UserError(
                problem.format(one=other.pop(), other=self.platform),
                _("Download both from the same assignment."),
            )
        groups = defaultdict(list)
        for each in self.members.values():
            groups[each.group].append(each)
        enrolled: dict[str, Submission] = {}
        for submission in submissions:
            # A group's folder has the group's id, which may also be some participant's.
            name, member = plain(submission.name), self.members.get(submission.id)
            is_own = member is not None and plain(member.name) == name
            team = groups.get(name, []) if name and not is_own else []
            if member and not team and _is_someone_else(submission, member):
                text = _("The id {id} is {one} in the submissions, and {other} in the gradebook.")
                names = {"one": submission.name, "other": member.name}
                self.notices.append(Notice(text.format(id=member.id, **names)))
            copies = [
                submission._replace(id=m.id, name=m.name or submission.name, platform=self.platform)
                for m in team or ([member] if member else [])
            ]
            for found in copies or [submission]:
                if known := enrolled.get(found.id):
                    found = found._replace(entries=known.entries + found.entries)
                enrolled[found.id] = found
        return in_order(list(enrolled.values()))

    def absent(self, submissions: list[Submission]) -> list[Submission]:
        """An empty submission for each member who has none."""
        present = {submission.id for submission in submissions}
        return [
            Submission(member.id, member.name or member.id, self.platform, [])
            for member in self.members.values()
            if member.id not in present
        ]

    def notice_for(self, student: str, mark: float | None) -> Notice | None:
        if student not in self.members:
            return Notice(_("Not in the gradebook, so this mark will not be uploaded."))
        old = self.members[student].row.cells[self.column]
        if old and mark is not None and number_in(old) != mark:
            return Notice(
                _("The gradebook had {old}, which is replaced.").format(old=quoted([old]))
            )
        return None

    def filled(self, marks: Mapping[str, float]) -> bytes:
        sheet = self.sheet
        # Moodle reads numbers in the language of its headers: in English, 12,5 would be 12.
        point = "," if plain(self.title) == "note" else "."
        cells = {
            self.members[student].row.line: f"{mark:.2f}".replace(".", point)
            for student, mark in marks.items()
            if student in self.members
        }
        lines = [
            sheet.with_cell(row, self.column, cells[row.line]) if row.line in cells else row.text
            for row in (sheet.header, *sheet.rows)
        ]
        return sheet.newline.join([*lines, ""]).encode(sheet.encoding)


def _is_someone_else(submission: Submission, member: Member) -> bool:
    """The two names share no word. Canvas runs them together, and anonymous marking hides them."""
    name, words = plain(submission.name), plain(member.name).split()
    is_hidden = not words or not submission.platform or name in ("participant", "anon")
    return not is_hidden and not any(word in name for word in words)


def _is_moodle(titles: set[str]) -> bool:
    return not titles.isdisjoint(_MOODLE_ID) and not titles.isdisjoint(_MOODLE_MARK)


def _is_canvas(titles: set[str]) -> bool:
    return "id" in titles and not titles.isdisjoint(_CANVAS_NAME)


def _is_points_possible(row: Row) -> bool:
    return any(cell[:15].lower() == "points possible" for cell in row.cells)
