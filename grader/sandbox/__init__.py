"""Running a learner's code in another process, and talking to it in plain data.

Trusted side: `pool`, `launchers`, `child`, `watchdog`.
Other side: `boot`, `confine`, `worker`. Both: `wire`.
"""
