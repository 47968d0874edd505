"""Exercises made from a test suite, and the outcomes that plain pytest gives the same files."""

from conftest import write_tree

from grader.authoring.plain_pytest import run_plain
from grader.course.course import Course


def suite_exercise(root, solution, checks, template="", settings="", beside=None):
    """An exercise on the module `work`, written as `learn course add --checks` would."""
    toml = f"module = 'work'\nsolution = '''\n{solution}'''\n{settings}"
    files = {"template.py": template, "checks.py": checks, "exercise.toml": toml}
    write_tree(root, {"course.toml": "format = 1"})
    write_tree(root / "01_work", files | (beside or {}))
    return Course(root).exercise("01_work")


def outcomes(result):
    assert result.status != "grader_error", result.headline
    return {check.name: check.passed for check in result.checks}


def failed(result):
    return [name for name, passed in outcomes(result).items() if not passed]


def plain_failures(folder, files, checks):
    """The names of the checks that fail. None when the file of checks cannot be imported."""
    reports = run_plain(write_tree(folder, files), [checks])
    names = {report.check for report in reports if report.ending == "failed"}
    return None if "" in names else names
