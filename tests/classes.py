"""Making up classes, and reading what `learn grade` wrote."""

import csv
import io
import json
import zipfile

from conftest import exercise, filled

SIGMOID = "03_sigmoide"
FILE = f"{SIGMOID}.py"
RIGHT, WRONG = filled("03"), filled("03", "z")
TEMPLATE = exercise("03").template.source


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    """`files` maps names, or `ZipInfo`s, to text or bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def moodle(name, number, file=FILE):
    return f"{name}_{number}_assignsubmission_file/{file}"


def notebook(*cells):
    """Code cells, after a cell of prose."""
    listed = [{"cell_type": "markdown", "source": ["# Énoncé\n", "not code"]}]
    listed += [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]
    return json.dumps({"nbformat": 4, "cells": listed}, ensure_ascii=False, indent=1)


def results(out):
    return json.loads((out / "results.json").read_text(encoding="utf-8"))


def students(out):
    return {student["id"]: student for student in results(out)["students"]}


def marks(out):
    return {key: student["mark"] for key, student in students(out).items()}


def table(path, separator=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


def contents(folder):
    """Every file under a folder but the grader's hidden ones."""
    paths = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def said(done):
    """What a command printed, whatever the wrapping."""
    return " ".join((done.stdout + done.stderr).split())
