import numpy as np

from grader.api import expect


def column(*numbers):
    return np.array(numbers, dtype=float).reshape(-1, 1)


def draw(rng, rows, columns=1, low=-1):
    return np.array([[rng.uniform(low, 1) for _ in range(columns)] for _ in range(rows)])


def make_layer(student, weights, biases):
    layer = student.Layer(len(weights[0]), len(weights), student.sigmoid)
    layer.weights = np.array(weights, dtype=float)
    layer.biases = np.array(biases, dtype=float).reshape(-1, 1)
    return layer


def measured(y, z, h=1e-5):
    """How fast the error falls as each sum grows, by finite differences."""

    def errors(z):
        return (y - 1 / (1 + np.exp(-z))) ** 2 / 2

    return (errors(z - h) - errors(z + h)) / (2 * h)


def test_one_output(agrees):
    """
    fr: Le delta d'un neurone qui répond trop bas, trop haut, ou juste
    en: The delta of a neuron that answers too low, too high, or just right
    """
    cases = [(1, 0.5), (0, 0.5), (1, 0.8), (0, 0.8), (0.3, 0.3)]
    agrees("delta_sortie", [(column(y), column(s)) for y, s in cases])


def test_several_outputs(agrees, rng):
    """
    fr: Chaque neurone de sortie a son propre delta
    en: Each output neuron has its own delta
    """
    drawn = (draw(rng, 4, low=0), draw(rng, 4, low=0))
    agrees("delta_sortie", [(column(1, 0), column(0.8, 0.4)), drawn])


def test_layer(student):
    """
    fr: Le delta d'une couche d'un seul neurone, dont la somme brute vaut 2
    en: The delta of a layer of one neuron, whose raw sum is 2
    """
    layer = make_layer(student, [[1, 2]], [-3])
    layer.forward([3, 1])
    expect(student.delta_couche(layer, column(0)), measured(0, column(2)))


def test_layer_against_the_error(student, rng):
    """
    fr: Sur une couche tirée au hasard, les deltas suivent la baisse de l'erreur
    en: On a random layer, the deltas match the fall of the error
    """
    weights, biases, x, y = draw(rng, 3, 4), draw(rng, 3), draw(rng, 4), column(0, 1, 0)
    expected = measured(y, weights @ x + biases)  # before the learner's code can change x or y
    layer = make_layer(student, weights, biases)
    layer.forward(x)
    expect(student.delta_couche(layer, y), expected)


def test_measurement(agrees, rng):
    """
    fr: Le delta mesuré en déplaçant un peu z
    en: The delta measured by nudging z
    """
    cases = [(1, 0), (0, 0), (0, 1.707), (1, -2), (1, 0.5, 1e-5), (1, rng.uniform(-3, 3))]
    # Wide enough for a measurement taken on either side of z, or on both.
    agrees("delta_mesure", cases, tolerance=1e-5)
