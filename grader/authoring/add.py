"""`learn course add`: from a template and its solved file to an exercise's folder."""

import ast
import re
from itertools import zip_longest
from pathlib import Path

import tomli_w

from grader.authoring.first_checks import first_checks
from grader.authoring.verify import require_answers
from grader.blanks.align import align
from grader.blanks.statements import statements_of
from grader.blanks.template import Template, answer_at
from grader.blanks.tokens import BLANK, line_at, words
from grader.course.course import EXERCISE_NAME, Course, fold, number_of
from grader.errors import UserError
from grader.files import read_text, write_atomically
from grader.i18n import _


def add_exercise(course: Course, template_file: Path, solved_file: Path, name: str) -> str:
    """Write the exercise's folder, and give its full name."""
    require_answers(course)
    template, solved = Template(_read(template_file, course)), _read(solved_file, course)
    if not template.blanks:
        raise UserError(
            _("{path} has no `___` outside its comments and strings.").format(path=template_file),
            _("Give the template first, with `___` for each answer, then the solved file."),
        )
    _require_python(solved, solved_file)
    answers = _answers(template, solved, template_file, solved_file)
    name = _full_name(course, name)
    title = name.partition("_")[2].replace("_", " ").capitalize()
    files = {
        "template.py": template.source,
        "checks.py": first_checks(template, answers),
        "exercise.toml": "\n".join(
            [tomli_w.dumps({"title": title}), *map(_blank_table, range(len(answers)), answers)]
        ),
    }
    (course.folder / name).mkdir()
    for file, text in files.items():
        write_atomically(course.folder / name / file, text)
    return name


def _read(path: Path, course: Course) -> str:
    if path.stat().st_size > course.limits.file_kb * 1000:
        raise UserError(
            _("{path} is larger than {size} kB, the limit.").format(
                path=path, size=course.limits.file_kb
            ),
            _("Raise `file_kb` under `[limits]` in course.toml."),
        )
    return read_text(path)


def _require_python(source: str, path: Path) -> None:
    try:
        ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise UserError(
            _("{path} is not valid Python: {error}.").format(
                path=path, error=str(error).replace("<unknown>, ", "")
            ),
            _("Give a solved file that runs."),
        ) from None


def _answers(template: Template, solved: str, template_file: Path, solved_file: Path) -> list[str]:
    same_but_blanks = _("Apart from the blanks and comments, the two files must be the same.")
    answers = []
    for blank, span in zip(template.blanks, align(template, solved).spans, strict=True):
        answers.append(answer_at(solved, span) if span else "")
        if not answers[-1] or BLANK in words(answers[-1]):
            raise UserError(
                _("{solved} has no answer to the blank on line {line} of {template}.").format(
                    solved=solved_file,
                    line=line_at(template.source, blank.start),
                    template=template_file,
                ),
                same_but_blanks,
            )
    # An alignment forgives small changes, and the solution must be the author's very code.
    for own, rebuilt in zip_longest(statements_of(solved), statements_of(template.fill(answers))):
        if not own or not rebuilt or own[1:] != rebuilt[1:]:
            raise UserError(
                _("{solved} differs from {template} on line {line}.").format(
                    solved=solved_file,
                    template=template_file,
                    line=line_at(solved, own.start if own else len(solved.rstrip())),
                ),
                same_but_blanks,
            )
    _require_python(template.fill(answers), template_file)
    return answers


def _full_name(course: Course, wanted: str) -> str:
    name = re.sub(r"\W+", "_", fold(wanted)).strip("_")[:80] or "exercise"
    if not EXERCISE_NAME.fullmatch(name):
        name = f"{max(map(number_of, course.names), default=0) + 1:02}_{name}"
    for other in course.names:
        if number_of(other) == number_of(name) or other.partition("_")[2] == name.partition("_")[2]:
            raise UserError(
                _("The course already has `{name}`.").format(name=other),
                _("Delete that folder, or choose another number and name with `--name`."),
            )
    return name


def _blank_table(index: int, answer: str) -> str:
    if "\n" in answer and "'''" not in answer and "".join(answer.split()).isprintable():
        entry = f"answer = '''\n{answer}\n'''\n"  # a literal string: the code reads as it is
    else:
        entry = tomli_w.dumps({"answer": answer})
    label = _("blank {number}").format(number=index + 1)
    return f"[[blanks]]  # {label}\n{entry}hints = []\n\n[blanks.waived]\n"
