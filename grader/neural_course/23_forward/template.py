# 23 · Traverser une couche
# forward garde les sommes brutes dans outputs, et rend les activations. Remplace les
# trois ___ : pour le patient, outputs doit valoir [2.85, -0.6, 1.07], et le résultat
# [2.85, 0, 1.07].
#
# 23 · Going through a layer
# forward keeps the raw sums in outputs, and returns the activations. Replace the three
# ___: for the patient, outputs should be [2.85, -0.6, 1.07], and the result
# [2.85, 0, 1.07].

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def relu(x):
    # x est un tableau entier. / x is a whole array.
    return ___


class Layer:
    def __init__(self, n_inputs, n_neurons, activation_function):
        self.inputs = np.zeros((n_inputs, 1))
        self.outputs = np.zeros((n_neurons, 1))
        self.weights = np.random.uniform(-1, 1, (n_neurons, n_inputs))
        self.biases = np.random.uniform(-1, 1, (n_neurons, 1))
        self.activation = activation_function

    def forward(self, inputs):
        self.inputs = np.array(inputs).reshape(-1, 1)
        # Les sommes brutes, biais compris. / The raw sums, biases included.
        self.outputs = ___
        # Les activations. / The activations.
        return ___


layer = Layer(4, 3, relu)
layer.weights = np.array(
    [
        [0.8, 0.5, -0.9, 0.1],
        [-0.3, 0.2, 0.4, -1.1],
        [0.6, -0.4, -0.5, 0.9],
    ]
)
layer.biases = np.array([[-1.0], [0.5], [-0.2]])

h = layer.forward([1.5, 2.0, -1.8, 0.3])
print("outputs =", np.ravel(layer.outputs))
print("h =", np.ravel(h))
