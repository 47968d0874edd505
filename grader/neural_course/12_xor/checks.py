from itertools import product

from grader.api import expect

INPUTS = [(0, 0), (0, 1), (1, 0), (1, 1)]
SEPARABLE = [
    table for table in product([0, 1], repeat=4) if table not in [(0, 1, 1, 0), (1, 0, 0, 1)]
]

# Several pairs of hidden gates make XOR, so no check asks for one of them in particular.


def test_nand(agrees):
    """
    fr: La table de vérité de la porte NON-ET
    en: The truth table of the NAND gate
    """
    agrees("porte_non_et", INPUTS)


def test_xor(agrees):
    """
    fr: La table de vérité du XOR
    en: The truth table of XOR
    """
    agrees("porte_xor", INPUTS)


def test_hidden_gates_are_perceptrons(student):
    """
    fr: h1 et h2 sont chacun une porte qu'un seul perceptron sait réaliser
    en: h1 and h2 are each a gate that a single perceptron can make
    """
    first, second = zip(*(student.couche_cachee(*x) for x in INPUTS), strict=True)
    assert first in SEPARABLE
    assert second in SEPARABLE


def test_output_gate_is_a_perceptron(student):
    """
    fr: La sortie est une porte qu'un seul perceptron sait réaliser
    en: The output is a gate that a single perceptron can make
    """
    # Only the pairs that the hidden layer can give matter.
    answers = [(h, student.sortie(*h)) for h in (tuple(student.couche_cachee(*x)) for x in INPUTS)]
    gates = (dict(zip(INPUTS, table, strict=True)) for table in SEPARABLE)
    assert any(all(gate.get(h) == answer for h, answer in answers) for gate in gates)


def test_layers_make_the_xor(student):
    """
    fr: Le XOR vient bien des deux couches, l'une après l'autre
    en: XOR really comes from the two layers, one after the other
    """
    for x, answer in zip(INPUTS, [0, 1, 1, 0], strict=True):
        expect(student.sortie(*student.couche_cachee(*x)), answer)
