"""Running a learner's code in another process, and talking to it.

Trusted side: `pool`, `launchers`, `child`, `watchdog`.
Child's side: `boot`, `confine`, `worker`, `program`, `streams`, `seal`.
Both: `wire` and `kinds` (data), `standins` (objects), `names` (classes), `peer` (the protocol).
"""
