# 28 · La rétropropagation
# Chaque couche reçoit un écart, se corrige, puis renvoie un écart à la précédente.
# Remplace les quatre ___ : une correction fait passer l'erreur de 0.3556 à 0.3165.
#
# 28 · Back-propagation
# Each layer receives a gap, corrects itself, then sends a gap to the layer before.
# Replace the four ___: one update takes the error from 0.3556 to 0.3165.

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

    def backward(self, ecart, pas):
        delta = ecart * sigmoid_derivative(self.activation(self.outputs))
        # Avant de corriger les poids ! / Before the weights are corrected!
        ecart_entrees = self.weights.T @ delta
        self.weights += ___
        self.biases += ___
        return ecart_entrees


def propager(reseau, x):
    for layer in reseau:
        x = layer.forward(x)
    return x


def retropropager(reseau, x, y, pas):
    # reseau : la liste des couches, de l'entrée à la sortie.
    # reseau: the list of layers, from input to output.
    ecart = y - propager(reseau, x)
    for layer in ___:
        ___


def erreur_exemple(y, s):
    return np.sum((y - s) ** 2) / 2


if __name__ == "__main__":
    np.random.seed(1)
    reseau = [Layer(2, 4, sigmoid), Layer(4, 3, sigmoid), Layer(3, 2, sigmoid)]
    x, y = [1, 2], np.array([[1], [0]])
    print("avant / before :", round(erreur_exemple(y, propager(reseau, x)), 4))
    retropropager(reseau, x, y, 0.5)
    print("après / after  :", round(erreur_exemple(y, propager(reseau, x)), 4))
