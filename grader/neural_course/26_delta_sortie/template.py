# 26 · Le signal d'erreur en sortie
# Le delta d'un neurone dit dans quel sens déplacer sa somme z, et avec quelle force.
# Remplace les trois ___ : pour le patient, la formule et la mesure donnent -0.11.
#
# 26 · The error signal at the output
# A neuron's delta says which way to move its sum z, and how hard. Replace the three
# ___: for the patient, the formula and the measurement both give -0.11.

import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def sigmoid_derivative(s):
    # s est déjà une sortie de la sigmoïde. / s is already an output of the sigmoid.
    return s * (1 - s)


class Layer:
    def __init__(self, n_inputs, n_neurons, activation_function):
        self.inputs = np.zeros((n_inputs, 1))
        self.outputs = np.zeros((n_neurons, 1))
        self.weights = np.random.uniform(-1, 1, (n_neurons, n_inputs))
        self.biases = np.random.uniform(-1, 1, (n_neurons, 1))
        self.activation = activation_function

    def forward(self, inputs):
        self.inputs = np.array(inputs).reshape(-1, 1)
        self.outputs = self.weights @ self.inputs + self.biases
        return self.activation(self.outputs)


def erreur_exemple(y, s):
    return np.sum((y - s) ** 2) / 2


def delta_sortie(y, s):
    # y : sorties désirées, s : obtenues. / y: wanted outputs, s: actual ones.
    return ___


def delta_couche(layer, y):
    # layer.forward a déjà été appelé. / layer.forward has already been called.
    s = ___
    return delta_sortie(y, s)


def delta_mesure(y, z, h=1e-6):
    # Sans formule, pour un seul neurone. / With no formula, for a single neuron.
    avant = erreur_exemple(y, sigmoid(z))
    apres = erreur_exemple(y, sigmoid(z + h))
    return ___


# Le patient n'était pas malade : y = 0. / The patient was not ill: y = 0.
sortie = Layer(3, 1, sigmoid)
sortie.weights = np.array([[0.9, 0.7, 0.6]])
sortie.biases = np.array([[-1.5]])
sortie.forward([2.85, 0, 1.07])
print("formule / formula    :", np.round(delta_couche(sortie, np.array([[0]])), 4))
print("mesure / measurement :", round(delta_mesure(0, 1.707), 4))
