"""The five checks of 03_sigmoide, for check50."""

import math

import check50
import check50.py


def agrees(*inputs):
    sigmoide = check50.py.import_("03_sigmoide.py").sigmoide
    for z in inputs:
        if not math.isclose(sigmoide(z), 1 / (1 + math.exp(-z)), abs_tol=1e-8):
            raise check50.Failure(f"wrong for {z}")


@check50.check()
def simple_numbers():
    """simple numbers"""
    agrees(2, 1, -1, -2)


@check50.check()
def middle():
    """zero"""
    agrees(0)


@check50.check()
def patient():
    """the patient"""
    agrees(1.707)


@check50.check()
def far_from_zero():
    """large numbers"""
    agrees(10, -10, 50, -50)


@check50.check()
def other_numbers():
    """other numbers"""
    agrees(3.21, -4.5, 0.37, 5.9, -0.08, 1.11, -2.6, 4.04)
