import numpy as np

from grader.api import expect

# Two wrong blanks can make up for each other, so a check of each asks the earlier functions too.


def column(*numbers):
    return np.array(numbers, dtype=float).reshape(-1, 1)


def draw(rng, rows, columns=1, low=-1):
    return np.array([[rng.uniform(low, 1) for _ in range(columns)] for _ in range(rows)])


def make_layer(student, weights, biases):
    layer = student.Layer(len(weights[0]), len(weights), student.sigmoid)
    layer.weights = np.array(weights, dtype=float)
    layer.biases = np.array(biases, dtype=float).reshape(-1, 1)
    return layer


def measured(z, weights, biases, y, h=1e-5):
    """How fast the error falls as each hidden sum grows, by finite differences."""

    def error(z):
        s = 1 / (1 + np.exp(-(weights @ (1 / (1 + np.exp(-z))) + biases)))
        return np.sum((y - s) ** 2) / 2

    nudges = h * np.eye(len(z)).reshape(len(z), -1, 1)
    return column(*((error(z - nudge) - error(z + nudge)) / (2 * h) for nudge in nudges))


def test_sending_back(agrees, rng):
    """
    fr: Chaque entrée d'une couche reçoit sa part des deltas
    en: Each input of a layer gets its share of the deltas
    """
    square = (np.array([[1.0, 2.0], [3.0, 4.0]]), column(1, 10))
    one_neuron = (np.array([[4.0, -2.0]]), column(0.125))
    agrees("renvoyer", [square, one_neuron, (draw(rng, 3, 4), draw(rng, 3))])


def test_hidden_delta(agrees, rng):
    """
    fr: Le delta des neurones cachés, à partir de la couche suivante
    en: The delta of the hidden neurons, from the next layer
    """
    one_output = (column(0.5, 0.9), np.array([[4.0, -2.0]]), column(0.2))
    two_outputs = (column(0.2, 0.6), np.array([[1.0, 2.0], [3.0, 4.0]]), column(0.1, -0.2))
    drawn = (draw(rng, 4, low=0), draw(rng, 3, 4), draw(rng, 3))
    agrees("delta_cache", [one_output, two_outputs, drawn])
    agrees("renvoyer", [two_outputs[1:]])


def test_small_network(student, agrees):
    """
    fr: Un aller-retour dans un réseau de deux couches de deux neurones
    en: There and back through a network of two layers of two neurons
    """
    weights, y = np.array([[4.0, -2.0], [1.0, 3.0]]), column(1, 0)
    hidden = make_layer(student, [[1, -1], [0.5, 0.5]], [0, -1])
    output = make_layer(student, weights, [-1, 0])
    expected = measured(column(-1, 0.5), weights, column(-1, 0), y)
    expect(student.retour(hidden, output, [1, 2], y), expected)
    agrees("delta_cache", [(column(0.2, 0.6), weights, column(0.1, -0.2))])
    agrees("renvoyer", [(weights, column(0.1, -0.2))])


def test_against_the_error(student, rng):
    """
    fr: Sur un réseau tiré au hasard, les deltas cachés suivent la baisse de l'erreur
    en: On a random network, the hidden deltas match the fall of the error
    """
    first, first_biases, second, second_biases = (
        draw(rng, 4, 2),
        draw(rng, 4),
        draw(rng, 3, 4),
        draw(rng, 3),
    )
    x, y = draw(rng, 2), column(0, 1, 0)
    hidden = make_layer(student, first, first_biases)
    output = make_layer(student, second, second_biases)
    expected = measured(first @ x + first_biases, second, second_biases, y)
    expect(student.retour(hidden, output, x, y), expected)
