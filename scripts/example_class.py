"""Make up a class, as Moodle would hand it over: submissions.zip and worksheet.csv.

python scripts/example_class.py example --students 12
"""

import argparse
import csv
import random
import zipfile
from pathlib import Path

from grader.course.course import Course
from grader.course.exercise import Exercise

FIRST_NAMES = ["Anaïs", "Bilal", "Chloé", "David", "Émile", "Fatou", "Gaël", "Hana", "Inès", "Jun"]
LAST_NAMES = ["Exemple", "Sample", "Modèle", "Fictif"]
HEADERS = {
    "en": ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"],
    "fr": ["Identifiant", "Nom complet", "Note", "Note maximale", "Dernière modification (note)"],
}


def attempt(exercise: Exercise, skill: float, rng: random.Random) -> str:
    """The template with each blank right, left empty, or filled with a known mistake."""
    answers = []
    for blank in exercise.blanks:
        wrong = [mistake.answer for mistake in blank.mistakes if mistake.answer] + ["___"]
        weights = [1 / rank for rank in range(1, len(wrong) + 1)]
        answers.append(blank.answer if rng.random() < skill else rng.choices(wrong, weights)[0])
    return exercise.template.fill(answers)


def write_class(folder: Path, size: int, selection: str, language: str) -> None:
    course, rng = Course(), random.Random(1)
    exercises = [course.exercise(name) for name in course.select(selection)]
    rows = [HEADERS[language]]
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / "submissions.zip", "x", zipfile.ZIP_DEFLATED) as archive:
        for n in range(size + 1):
            first, last = FIRST_NAMES[n % 10], LAST_NAMES[n // 10 % 4]
            name, number, skill = f"{first} {last}", 101 + n, rng.uniform(0.35, 1)
            if language == "fr":
                rows.append([f"Participant{number}", name, "", "20,00", "-"])
            else:
                rows.append([f"Participant {number}", name, "", "20.00", "-"])
            if n == size:
                break  # the last one on the worksheet hands in nothing
            prefix = f"{name}_{number}_assignsubmission_file/"
            for exercise in exercises:
                file, code = f"{exercise.name}.py", f"# {name}, {number}\n"
                code += attempt(exercise, skill, rng)
                if exercise is exercises[-1] and n % 50 == 1:
                    file = f"{exercise.name} (1).py"
                elif exercise is exercises[-1] and n % 50 == 4:
                    file, code = f"{exercise.name}.pdf", "%PDF-1.4"
                archive.writestr(prefix + file, code)
    with (folder / "worksheet.csv").open("x", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--students", type=int, default=12, help="how many hand something in")
    parser.add_argument("--exercises", default="01-05")
    parser.add_argument("--lang", choices=HEADERS, default="en", help="of the worksheet")
    options = parser.parse_args()
    try:
        write_class(options.folder, options.students, options.exercises, options.lang)
    except FileExistsError as error:
        parser.error(f"{error.filename} exists already: choose another folder")
    print(f"Wrote submissions.zip and worksheet.csv in {options.folder}")


if __name__ == "__main__":
    main()
