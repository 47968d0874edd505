# 27 · Le signal d'erreur d'une couche cachée
# Un neurone caché n'a pas de sortie désirée : son delta vient de la couche suivante.
# Remplace les trois ___ : la formule et la mesure donnent 0.125 et -0.0625.
#
# 27 · The error signal of a hidden layer
# A hidden neuron has no wanted output: its delta comes from the next layer. Replace
# the three ___: the formula and the measurement both give 0.125 and -0.0625.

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


def renvoyer(weights, delta):
    # Les poids et le delta d'une couche donnent un écart pour chacune de ses entrées.
    # A layer's weights and delta give one gap for each of its inputs.
    return ___


def delta_cache(h, weights, delta):
    # h : les sorties de la couche cachée. weights, delta : ceux de la couche suivante.
    # h: the hidden layer's outputs. weights, delta: those of the next layer.
    return ___


def retour(cachee, sortie, x, y):
    # Un aller-retour, qui rend le delta caché. / There and back, to the hidden delta.
    h = cachee.forward(x)
    s = sortie.forward(h)
    delta_sortie = (y - s) * sigmoid_derivative(s)
    return ___


def delta_mesure(z, sortie, y, i):
    # La baisse de l'erreur quand la somme du neurone caché i augmente un peu.
    # How the error falls when the sum of hidden neuron i grows a little.
    decale = z.copy()
    decale[i] += 1e-6
    avant = np.sum((y - sortie.forward(sigmoid(z))) ** 2) / 2
    apres = np.sum((y - sortie.forward(sigmoid(decale))) ** 2) / 2
    return (avant - apres) / 1e-6


cachee = Layer(2, 2, sigmoid)
cachee.weights = np.array([[1.0, -1.0], [0.5, 0.5]])
cachee.biases = np.array([[0.0], [-1.0]])
sortie = Layer(2, 1, sigmoid)
sortie.weights = np.array([[4.0, -2.0]])
sortie.biases = np.array([[-1.0]])
y = np.array([[1.0]])

formule = retour(cachee, sortie, [1, 1], y)
mesure = [delta_mesure(cachee.outputs, sortie, y, i) for i in range(2)]
print("formule / formula    :", np.round(formule, 4).ravel())
print("mesure / measurement :", np.round(mesure, 4))
