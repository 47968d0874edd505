"""`python -m grader`, for systems where the `learn` script is not on the PATH."""

import sys

if __name__ == "__main__":
    # -m puts the current folder first, where a student's numpy.py would be imported as ours.
    del sys.path[0]
    from grader.cli.start import main

    main()
