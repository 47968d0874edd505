from itertools import pairwise

import numpy as np

from grader.api import expect


def column(*values):
    return np.array([values], dtype=float).T


def layer_with(student, weights, biases):
    layer = student.Layer(len(weights[0]), len(weights), student.relu)
    layer.weights, layer.biases = np.array(weights, dtype=float), column(*biases)
    return layer


def test_chain(student, rng):
    """
    fr: Une première couche double son entrée, puis une seconde ajoute 1
    en: A first layer doubles its input, then a second adds 1
    """
    network = student.Network([layer_with(student, [[2]], [0]), layer_with(student, [[1]], [1])])
    expect(network.forward([3]), column(7))
    expect(network.forward([-3]), column(1))
    x = rng.uniform(0, 5)
    expect(network.forward([x]), column(2 * x + 1))


def test_three_layers(student):
    """
    fr: Trois couches : (a, b) devient (a, b, a + b), puis leur somme s, puis (s, 10 - s)
    en: Three layers: (a, b) becomes (a, b, a + b), then their sum s, then (s, 10 - s)
    """
    first = layer_with(student, [[1, 0], [0, 1], [1, 1]], [0, 0, 0])
    second = layer_with(student, [[1, 1, 1]], [0])
    third = layer_with(student, [[1], [-1]], [0, 10])
    expect(student.Network([first, second, third]).forward([1, 2]), column(6, 4))


def test_count_parameters(student, agrees, rng):
    """
    fr: Le nombre de paramètres d'un réseau d'une, deux ou trois couches
    en: The number of parameters in a network of one, two or three layers
    """
    for sizes, total in [((3, 2), 8), ((10, 5, 2), 67), ((2, 7, 4, 3), 68)]:
        layers = [student.Layer(*size, student.relu) for size in pairwise(sizes)]
        expect(student.Network(layers).count_parameters(), total)
    drawn = student.Layer(rng.randint(2, 30), rng.randint(2, 30), student.relu)
    agrees("count_parameters", [()], on=student.Network([drawn]))


def test_hidden_layer(student, rng):
    """
    fr: La couche cachée a le bon nombre d'entrées et de neurones, et la bonne activation
    en: The hidden layer has the right number of inputs and neurons, and the right activation
    """
    for n_inputs, n_hidden in [(4, 3), (2, 5), rng.sample(range(2, 12), 2)]:
        layer = student.hidden_layer(n_inputs, n_hidden)
        expect(layer.inputs, np.zeros((n_inputs, 1)))
        expect(layer.outputs, np.zeros((n_hidden, 1)))
        expect(layer.activation(column(2, -1)), column(2, 0))


def test_output_layer(student, rng):
    """
    fr: La couche de sortie a le bon nombre d'entrées et de neurones, et la bonne activation
    en: The output layer has the right number of inputs and neurons, and the right activation
    """
    for n_hidden in (3, 5, rng.randint(6, 20)):
        layer = student.output_layer(n_hidden)
        expect(layer.inputs, np.zeros((n_hidden, 1)))
        expect(layer.outputs, np.zeros((1, 1)))
        expect(layer.activation(column(2, -1)), column(0.880797, 0.268941), tolerance=1e-6)


def test_patient(student):
    """
    fr: La réponse du réseau du patient, et son nombre de paramètres
    en: The answer of the patient's network, and its number of parameters
    """
    expect(student.proba, column(0.8464), tolerance=1e-4)
    expect(student.network.count_parameters(), 19)
