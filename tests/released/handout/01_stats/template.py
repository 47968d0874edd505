import numpy as np


def summary(values):
    if not values:
        raise ValueError("empty")
    return {"range": (min(values), max(values)), "centred": ___, "big": 10**30, "raw": b"a"}


class Tally:
    def __init__(self):
        self.counts = []

    def add(self, count):
        self.counts.append(___)
