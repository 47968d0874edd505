import numpy as np

from grader.api import expect


def test_measured_slope(agrees, rng):
    """
    fr: La pente mesurée entre z - h et z + h
    en: The slope measured between z - h and z + h
    """
    drawn = (rng.uniform(-4, 4), 0.01)
    agrees("measured_slope", [(2, 0.1), (0, 1), (-1, 0.5), drawn])
    agrees("sigmoid", [2])  # a reversed rise would make up for a sigmoid that was turned round


def test_derivative(agrees, rng):
    """
    fr: La pente, à partir d'une sortie de la sigmoïde
    en: The slope, from an output of the sigmoid
    """
    agrees("sigmoid_derivative", [0.9, 0.5, 0.2, 0.99, rng.uniform(0.01, 0.99)])


def test_derivative_of_a_column(agrees):
    """
    fr: Toute une colonne de sorties donne une colonne de pentes
    en: A whole column of outputs gives a column of slopes
    """
    agrees("sigmoid_derivative", [np.array([[0.1], [0.5], [0.8]])])


def test_exact_slope(agrees):
    """
    fr: La pente exacte, à partir d'une somme pondérée
    en: The exact slope, from a weighted sum
    """
    agrees("exact_slope", [0, 2, -1, 6])
    # Two wrong blanks can make up for each other, so the earlier one is asked too.
    agrees("sigmoid_derivative", [0.9])


def test_both_methods_agree(student, rng):
    """
    fr: La pente exacte est celle que l'on mesure avec un tout petit pas
    en: The exact slope is the one measured with a tiny step
    """
    for z in (2, -3, rng.uniform(-3, 3)):
        measured = student.measured_slope(z, 0.0001)
        expect(student.exact_slope(z), measured, tolerance=1e-7)
