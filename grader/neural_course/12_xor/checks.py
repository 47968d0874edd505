from itertools import product

import pytest

from grader.api import expect

INPUTS = [(0, 0), (0, 1), (1, 0), (1, 1)]
PLANE = list(product([-1, 0, 1, 2], repeat=2))

# Several pairs of hidden gates make XOR, so no check asks for one of them in particular.
# Each check of the network wants both a 0 and a 1, so that a constant earns nothing. Each ends
# with NAND, since a wrong network can make up for a wrong NAND.


def is_separable(gate, points):
    """No line parts the 0s from the 1s if a pair of each has the same midpoint."""
    sums = {0: set(), 1: set()}
    answers = [(point, gate(*point)) for point in points]
    for ((a, b), first), ((c, d), second) in product(answers, repeat=2):
        if first not in (0, 1):
            return False
        if first == second:
            sums[int(first)].add((a + c, b + d))
    return sums[0].isdisjoint(sums[1])


def is_perceptron(gate, without_step):
    """Without the step, gates leave a weighted sum. One with a step of its own splits the plane."""
    a, b, c, d = (float(without_step(*x)) for x in INPUTS)
    return a + d == pytest.approx(b + c, abs=1e-6) or is_separable(gate, PLANE)


def gates_of(file):
    return [lambda *x: file.couche_cachee(*x)[0], lambda *x: file.couche_cachee(*x)[1], file.sortie]


def test_nand(agrees):
    """
    fr: La table de vérité de la porte NON-ET
    en: The truth table of the NAND gate
    """
    agrees("porte_non_et", INPUTS)


def test_at_least_one(agrees):
    """
    fr: Le XOR répond 0 sans aucune entrée allumée, et 1 avec une seule
    en: XOR answers 0 with no input on, and 1 with just one
    """
    agrees("porte_xor", [(0, 0), (0, 1), (1, 0)])
    agrees("porte_non_et", INPUTS)


def test_not_both(agrees):
    """
    fr: Le XOR répond 0 avec les deux entrées allumées, et 1 avec une seule
    en: XOR answers 0 with both inputs on, and 1 with just one
    """
    agrees("porte_xor", [(1, 1), (0, 1), (1, 0)])
    agrees("porte_non_et", INPUTS)


@pytest.mark.weight(2)
def test_three_perceptrons(student, agrees, rerun, remote):
    """
    fr: Le XOR vient de trois vrais perceptrons : h1, h2 et la sortie
    en: XOR comes from three real perceptrons: h1, h2 and the output
    """
    hidden = [tuple(student.couche_cachee(*x)) for x in INPUTS]
    for h, answer in zip(hidden, [0, 1, 1, 0], strict=True):
        expect(student.sortie(*h), answer)
    # Whole numbers other than 0 are not bent by an `int` or a `not` around a gate.
    stepless = rerun(escalier=remote("lambda z: 1000 * z + 7"))
    # For the output, only the pairs that the hidden layer can give matter.
    inputs = [INPUTS, INPUTS, hidden]
    for gate, without_step, points in zip(
        gates_of(student), gates_of(stepless), inputs, strict=True
    ):
        assert is_separable(gate, points)
        assert is_perceptron(gate, without_step)
    agrees("porte_non_et", INPUTS)
