from copy import deepcopy

import numpy as np

from grader.api import expect

XOR = [([0, 0], 0), ([0, 1], 1), ([1, 0], 1), ([1, 1], 0)]
COPY = [([0], 0), ([1], 1)]


def make_layer(student, weights, biases):
    layer = student.Layer(len(weights[0]), len(weights), student.sigmoid)
    layer.weights = np.array(weights, dtype=float)
    layer.biases = np.array(biases, dtype=float).reshape(-1, 1)
    return layer


def neuron(student, weight=0, bias=0):
    return [make_layer(student, [[weight]], [bias])]


def test_epoch_of_one_example(student):
    """
    fr: Un poids nul, après une époque sur le seul exemple ([2], 1) avec un pas de 4
    en: A weight of zero, after one epoch on the single example ([2], 1) with a step of 4
    """
    network = neuron(student)
    student.une_epoque(network, [([2], 1)], 4)
    expect(network[0].weights, np.array([[1.0]]))


def test_epoch_of_several_examples(student, agrees, rng):
    """
    fr: Pendant une époque, chaque exemple corrige le réseau à son tour
    en: During an epoch, each example corrects the network in turn
    """
    for x, step in [(2, 0.5), (rng.uniform(1, 2), rng.uniform(0.5, 1))]:
        (layer,) = neuron(student, 1)
        student.une_epoque([layer], [([1], 1), ([x], 0), ([-1], 1)], step)
        agrees("weights", on=layer)


def test_errors(student, agrees, rng):
    """
    fr: L'erreur du réseau sur chacun des exemples
    en: The network's error on each of the examples
    """
    hidden = make_layer(student, [[1, -1], [2, 1]], [0, -1])
    deep = [hidden, make_layer(student, [[3, -2]], [0.5])]
    drawn = [([rng.random(), rng.random()], rng.random())]
    agrees("erreurs", [(neuron(student, 2), COPY), (deep, XOR), (deep, drawn)])


def test_convergence(agrees, rng):
    """
    fr: Le réseau a-t-il convergé, avec ces erreurs et ce seuil ?
    en: Has the network converged, with these errors and this threshold?
    """
    cases = [
        ([0.01, 0.02], 0.1),
        ([0.3, 0.2], 0.1),
        ([0.01, 0.12, 0.01], 0.1),
        ([0.06, 0.07, 0.08], 0.1),
        ([0.05, 0.1], 0.1),
        ([0.3, 0.2], 0.5),
        ([0.2, 0.01], 0.1),
        ([0.01, 0.2], 0.1),
        ([0.01, 0.099999], 0.1),
        ([rng.random(), rng.random()], 0.7),
    ]
    agrees("a_converge", cases)


def test_stops_at_convergence(student, agrees, rng):
    """
    fr: L'entraînement s'arrête dès que le réseau a convergé
    en: Training stops as soon as the network has converged
    """
    slow, ready = neuron(student), neuron(student, 10, -5)
    drawn = (neuron(student), COPY, 4, round(rng.uniform(0.03, 0.1), 3), 30)
    agrees("entrainer", [(slow, COPY, 4, 0.05, 30), (ready, COPY, 4, 0.05, 30), drawn])
    # Two wrong blanks can make up for each other, so the earlier one is asked too.
    agrees("a_converge", [([0.01, 0.02], 0.1), ([0.01, 0.2], 0.1)])


def test_stops_at_the_maximum(student, agrees):
    """
    fr: L'entraînement ne dépasse pas le nombre maximum d'époques
    en: Training does not go past the maximum number of epochs
    """
    # These would converge a little later, so that ignoring the maximum does not loop for ever.
    agrees("entrainer", [(neuron(student), COPY, 4, 0.01, maximum) for maximum in (3, 0)])


def test_xor(student):
    """
    fr: Un réseau à une couche cachée apprend les quatre réponses de XOR
    en: A network with one hidden layer learns the four answers of XOR
    """
    # The first weights are fixed: from an unlucky start, a right answer could stall.
    hidden = make_layer(student, [[1, -0.9], [-0.9, 1], [0.8, 0.9]], [-0.7, -0.8, 0.1])
    network = [hidden, make_layer(student, [[0.9, 0.8, 0.2]], [-0.6])]
    student.entrainer(network, deepcopy(XOR), 4, 0.02, 300)
    for x, y in XOR:
        expect(student.propager(network, list(x)), np.array([[y]]), tolerance=0.2)
