import numpy as np


def column(*values):
    return np.array([values], dtype=float).T


def test_one_example(agrees):
    """
    fr: Un tour d'entraînement, avec un seul exemple et un seul poids
    en: One round of training, with a single example and a single weight
    """
    cases = [(1, 1, 0), (1, 0, 0), (2, 1, 1), (0, 1, 1)]
    agrees("train", [(column(x), column(wanted), column(w), 1) for x, wanted, w in cases])


def test_several_examples(agrees):
    """
    fr: Un tour avec plusieurs exemples : leurs corrections s'additionnent
    en: One round with several examples: their corrections add up
    """
    tall = (np.array([[1, 0], [1, 1], [0, 2]]), column(1, 0, 1), column(0.5, -1), 1)
    square = (np.array([[1, 1], [0, 1]]), column(1, 0), column(1, -1), 1)
    # Tall first: there a missing transpose is an error of shape, which can be explained.
    agrees("train", [tall, square])


def test_several_rounds(agrees, rng):
    """
    fr: Plusieurs tours, sur des exemples tirés au hasard
    en: Several rounds, on random examples
    """
    inputs = np.array([[round(rng.uniform(-1, 1), 1) for _ in range(4)] for _ in range(5)])
    weights = column(*(round(rng.uniform(-1, 1), 1) for _ in range(4)))
    unrounded = (column(rng.random()), column(rng.random()), column(rng.random()), 2)
    agrees("train", [(inputs, column(1, 0, 0, 1, 1), weights, 3), unrounded])


def test_course_examples(agrees):
    """
    fr: Les 100 premiers tours sur les exemples du cours
    en: The first 100 rounds on the course's examples
    """
    inputs = np.array([[0, 0, 1], [1, 1, 1], [1, 0, 1], [0, 1, 1]])
    weights = column(-0.16595599, 0.44064899, -0.99977125)
    agrees("train", [(inputs, column(0, 1, 1, 0), weights, 100)])
