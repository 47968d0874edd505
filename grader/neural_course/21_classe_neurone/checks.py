import numpy as np

from grader.api import expect


def column(*values):
    return np.array([values], dtype=float).T


def draw(rng, rows, columns):
    return np.array([[rng.uniform(-1, 1) for _ in range(columns)] for _ in range(rows)])


def test_weights_are_kept(student):
    """
    fr: Un neurone garde les poids qu'on lui donne
    en: A neuron keeps the weights that it is given
    """
    expect(student.Neuron([[0.5], [-1]]).synaptic_weights, column(0.5, -1))


def test_weights_are_not_shared(student):
    """
    fr: Créer un second neurone ne change pas les poids du premier
    en: Making a second neuron does not change the weights of the first
    """
    first = student.Neuron([[1], [2]])
    student.Neuron([[3], [4]])
    expect(first.synaptic_weights, column(1, 2))


def test_think(student, agrees, rng):
    """
    fr: Le neurone répond à un tableau d'exemples, ou à un exemple seul
    en: The neuron answers an array of examples, or a lone example
    """
    neuron = student.Neuron([[2], [-1]])
    expect(neuron.think(np.array([[1, 0], [1, 2]])), column(0.880797, 0.5), tolerance=1e-6)
    expect(neuron.think(np.array([[0, 1]])), column(0.268941), tolerance=1e-6)
    expect(neuron.think(np.array([2, 1])), np.array([0.952574]), tolerance=1e-6)
    agrees("think", [draw(rng, 2, 3)], on=student.Neuron(draw(rng, 3, 1)))


def test_one_round(student):
    """
    fr: Les poids après un tour de train, pour l'entrée [2] et la sortie voulue 1
    en: The weights after one round of train, for the input [2] and the wanted output 1
    """
    neuron = student.Neuron([[1]])
    neuron.train(column(2), column(1), 1)
    expect(neuron.synaptic_weights, column(1.025031), tolerance=1e-6)


def test_random_examples(student, agrees, rng):
    """
    fr: Les poids après deux tours de train, sur des exemples tirés au hasard
    en: The weights after two rounds of train, on random examples
    """
    neuron = student.Neuron([[0.5], [-1]])
    neuron.train(draw(rng, 3, 2), column(1, 0, 1), 2)
    agrees("synaptic_weights", on=neuron)


def test_course_examples(student):
    """
    fr: Après 100 tours de train sur les exemples du cours, ses poids et sa réponse
    en: After 100 rounds of train on the course's examples, its weights and its answer
    """
    neuron = student.Neuron([[-0.16595599], [0.44064899], [-0.99977125]])
    neuron.train(np.array([[0, 0, 1], [1, 1, 1], [1, 0, 1], [0, 1, 1]]), column(0, 1, 1, 0), 100)
    expect(neuron.synaptic_weights, column(4.621287, -0.203385, -2.093253), tolerance=1e-6)
    expect(neuron.think(np.array([1, 0, 0])), np.array([0.990256]), tolerance=1e-6)
