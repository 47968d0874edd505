import numpy as np

from grader.api import expect

SIMPLE = [
    (np.array([[1, 2], [3, 4]]), np.array([[2], [-1]])),
    (np.array([[1, 0, 2]]), np.array([[0.5], [3], [-1]])),
]


def drawn(rng, rows, columns):
    return np.array([[rng.uniform(-2, 2) for _ in range(columns)] for _ in range(rows)])


def test_sigmoid(agrees, rng):
    """
    fr: La sigmoïde de chaque case d'un tableau
    en: The sigmoid of each cell of an array
    """
    agrees("sigmoid", [np.array([0, 2, -1]), drawn(rng, 4, 1), drawn(rng, 2, 3)])


def test_weighted_sums(agrees, rng):
    """
    fr: Une somme pondérée par exemple, c'est-à-dire par ligne
    en: One weighted sum for each example, that is, for each row
    """
    agrees("weighted_sums", [*SIMPLE, (drawn(rng, 5, 4), drawn(rng, 4, 1))])


def test_propagate(agrees, rng):
    """
    fr: La sortie du neurone pour chaque exemple
    en: The neuron's output for each example
    """
    agrees("propagate", [*SIMPLE, (drawn(rng, 3, 5), drawn(rng, 5, 1))])
    # Two wrong blanks can make up for each other, so the earlier ones are asked too.
    agrees("weighted_sums", SIMPLE[:1])
    agrees("sigmoid", [np.array([0, 2, -1])])


def test_course_outputs(student):
    """
    fr: Les sorties pour les quatre exemples du cours
    en: The outputs for the course's four examples
    """
    outputs = np.array([[0.2689864], [0.3262757], [0.23762817], [0.36375058]])
    expect(student.outputs, outputs, tolerance=1e-7)
