"""Write the files that are committed but derived: exercises/, solutions/ and the .mo catalogues.

python scripts/refresh.py           write them
python scripts/refresh.py --check   fail if one is out of date
"""

import sys
import tempfile
from pathlib import Path

import polib

from grader.i18n import LOCALES
from grader.workspace.init import add_exercises
from grader.workspace.workspace import Workspace

ROOT = Path(__file__).resolve().parents[1]


def derived_files() -> dict[Path, bytes]:
    files = {
        po.with_suffix(".mo"): polib.pofile(str(po)).to_binary() for po in LOCALES.rglob("*.po")
    }
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        add_exercises(workspace)
        for path in workspace.exercises.iterdir():
            content = files[ROOT / "exercises" / path.name] = path.read_bytes()
            if path.stem in workspace.course.names:
                content = (workspace.course.exercise(path.stem).solution or "").encode()
            files[ROOT / "solutions" / path.name] = content
    return files


def main() -> int:
    files = derived_files()
    stale = [path for path, new in files.items() if not path.exists() or path.read_bytes() != new]
    orphans = [
        path
        for pattern in ("exercises/*", "solutions/*", "grader/locales/**/*.mo")
        for path in ROOT.glob(pattern)
        if path.is_file() and path not in files
    ]
    if "--check" in sys.argv:
        for path in stale + orphans:
            print(f"{path} is out of date: run python scripts/refresh.py")
        return bool(stale or orphans)
    for path in stale:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(files[path])
    for path in orphans:
        path.unlink()
    return 0


if __name__ == "__main__":
    sys.exit(main())
