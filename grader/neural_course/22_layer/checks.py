import math

import numpy as np

from grader.api import expect

# Any generator and any seed may be used, so draws are judged by their statistics alone.
SAMPLE = 3000


def sizes(rng):
    return [(3, 2), (1, 4), (2, 1), rng.sample(range(2, 12), 2)]


def expect_shape(got, shape):
    """`expect` puts a wrong type or shape into words. The values are only there to be shown."""
    example = np.resize([0.3, -0.8, 0.5, -0.1, 0.9, -0.4], shape)
    expect(got, example, tolerance=math.inf)


def assert_uniform(values):
    """True uniform draws fail this less than once in 10**11 times."""
    values = np.ravel(values)
    assert -1 <= values.min() < -0.97 and 0.97 < values.max() <= 1
    evenly_spread = np.linspace(-1, 1, SAMPLE)
    assert np.abs(np.sort(values) - evenly_spread).max() < 0.14
    # An evenly spread ramp is no draw: a value must say nothing about the next.
    assert abs(np.corrcoef(values[:-1], values[1:])[0, 1]) < 0.15


def test_shape_of_weights(student, rng):
    """
    fr: Les poids : une ligne par neurone, une colonne par entrée (seule la forme compte ici)
    en: The weights: a row for each neuron, a column for each input (only the shape counts here)
    """
    for n_inputs, n_neurons in sizes(rng):
        layer = student.Layer(n_inputs, n_neurons, student.sigmoid)
        expect_shape(layer.weights, (n_neurons, n_inputs))


def test_shape_of_biases(student, rng):
    """
    fr: Les biais : une colonne, avec une ligne par neurone (seule la forme compte ici)
    en: The biases: one column, with a row for each neuron (only the shape counts here)
    """
    for n_inputs, n_neurons in sizes(rng):
        layer = student.Layer(n_inputs, n_neurons, student.sigmoid)
        expect_shape(layer.biases, (n_neurons, 1))


def test_weights_are_uniform(student):
    """
    fr: Dans une grande couche, les poids se répartissent au hasard, uniformément de -1 à 1
    en: In a large layer, the weights are spread at random, evenly from -1 to 1
    """
    assert_uniform(student.Layer(60, SAMPLE // 60, student.sigmoid).weights)


def test_biases_are_uniform(student):
    """
    fr: Dans une grande couche, les biais se répartissent au hasard, uniformément de -1 à 1
    en: In a large layer, the biases are spread at random, evenly from -1 to 1
    """
    assert_uniform(student.Layer(2, SAMPLE, student.sigmoid).biases)


def test_other_attributes(student):
    """
    fr: Une couche neuve a des entrées et des sorties nulles, et garde son activation
    en: A new layer has inputs and outputs of zero, and keeps its activation
    """
    layer = student.Layer(3, 2, student.sigmoid)
    expect(layer.inputs, np.zeros((3, 1)))
    expect(layer.outputs, np.zeros((2, 1)))
    expect(layer.activation(0), 0.5)
