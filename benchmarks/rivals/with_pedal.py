"""The five checks of 03_sigmoide with pedal, in one process, on each file given.

The first argument is `standard`, for the environment that `pedal grade` sets up, or `bare`, which
leaves out its analyses of the code and its tracing.
"""

import math
import sys
from pathlib import Path

from pedal.assertions import assert_almost_equal
from pedal.core.commands import contextualize_report, set_success
from pedal.environments.standard import StandardEnvironment
from pedal.resolvers import simple
from pedal.sandbox.commands import call, run
from pedal.source import verify

passed = 0
for path in sys.argv[2:]:
    code = Path(path).read_text(encoding="utf-8")
    if sys.argv[1] == "standard":
        StandardEnvironment(main_code=code)
    else:
        contextualize_report(code)
        verify()
        run()
    for z in (2, 0, 1.707, -10, 3.21):
        assert_almost_equal(call("sigmoide", z), 1 / (1 + math.exp(-z)), delta=1e-8)
    set_success()
    passed += bool(simple.resolve().correct)
print(passed, "passed")
