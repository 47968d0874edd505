"""The entry point: language first, since help texts are translated as their modules load."""

import gc
import sys

from grader.i18n import LANGUAGES, set_language, system_language


def main() -> None:
    # Start-up makes many objects and frees few. The default threshold has them scanned in vain.
    gc.set_threshold(100_000)
    set_language(_asked_language(sys.argv[1:]) or system_language())
    from grader.cli.root import run

    status = run()
    gc.freeze()  # spares Python a last, slow collection as it exits
    sys.exit(status)


def _asked_language(arguments: list[str]) -> str | None:
    joined = " ".join(["", *arguments, ""]).replace("--lang=", "--lang ")
    return next((code for code in LANGUAGES if f" --lang {code} " in joined), None)
