from itertools import pairwise

import numpy as np

from grader.api import expect


def draw(rng, rows, columns=1, low=-1):
    return np.array([[rng.uniform(low, 1) for _ in range(columns)] for _ in range(rows)])


def make_layer(student, weights, biases):
    layer = student.Layer(len(weights[0]), len(weights), student.sigmoid)
    layer.weights = np.array(weights, dtype=float)
    layer.biases = np.array(biases, dtype=float).reshape(-1, 1)
    return layer


def corrected_neuron(student):
    layer = make_layer(student, [[2, -1]], [0])
    layer.forward([1, 2])
    layer.backward(np.array([[0.5]]), 0.8)
    return layer


def slopes(array, error, h=1e-5):
    """The slope of `error()` along each cell of `array`, by finite differences."""
    found = np.zeros(array.shape)
    for cell, value in np.ndenumerate(array.copy()):
        array[cell] = value + h
        above = error()
        array[cell] = value - h
        found[cell] = (above - error()) / (2 * h)
        array[cell] = value
    return found


def expect_a_step_downhill(student, rng, sizes, step):
    arrays = [(draw(rng, m, n), draw(rng, m)) for n, m in pairwise(sizes)]
    x, y = draw(rng, sizes[0]), np.eye(sizes[-1], 1)

    def error():
        s = x
        for weights, biases in arrays:
            s = 1 / (1 + np.exp(-(weights @ s + biases)))
        return np.sum((y - s) ** 2) / 2

    layers = [make_layer(student, weights, biases) for weights, biases in arrays]
    student.retropropager(layers, x.copy(), y.copy(), step)
    for layer, (weights, biases) in zip(layers[::-1], arrays[::-1], strict=True):
        expect(layer.weights, weights - step * slopes(weights, error))
        expect(layer.biases, biases - step * slopes(biases, error))


def test_weights(student):
    """
    fr: Les poids [2, -1] après backward, pour x = [1, 2], delta = 0.125 et pas = 0.8
    en: The weights [2, -1] after backward, for x = [1, 2], delta = 0.125 and pas = 0.8
    """
    expect(corrected_neuron(student).weights, np.array([[2.1, -0.8]]))


def test_bias(student):
    """
    fr: Le biais 0 après backward, pour delta = 0.125 et pas = 0.8
    en: The bias 0 after backward, for delta = 0.125 and pas = 0.8
    """
    expect(corrected_neuron(student).biases, np.array([[0.1]]))


def test_one_neuron(student):
    """
    fr: Les poids [2, -1] après retropropager, pour x = [1, 2], y = 1 et pas = 0.8
    en: The weights [2, -1] after retropropager, for x = [1, 2], y = 1 and pas = 0.8
    """
    layer = make_layer(student, [[2, -1]], [0])
    student.retropropager([layer], [1, 2], np.array([[1]]), 0.8)
    expect(layer.weights, np.array([[2.1, -0.8]]))


def test_one_layer(student, rng):
    """
    fr: Après retropropager, une couche seule a fait un pas vers moins d'erreur
    en: After retropropager, a single layer has taken a step towards less error
    """
    expect_a_step_downhill(student, rng, [2, 2], 0.5)


def test_two_layers(student, rng):
    """
    fr: Après retropropager, deux couches ont chacune reçu leur correction
    en: After retropropager, two layers have each had their own correction
    """
    expect_a_step_downhill(student, rng, [2, 2, 2], 2)


def test_any_depth(student, rng):
    """
    fr: Avec quatre couches de tailles variées, chaque poids suit la pente de l'erreur
    en: With four layers of various sizes, each weight follows the slope of the error
    """
    expect_a_step_downhill(student, rng, [3, 4, 2, 3, 1], 1.5)
