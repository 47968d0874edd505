# 24 · Un réseau de couches
# Un réseau enchaîne des couches : ce que rend l'une entre dans la suivante. Remplace
# les quatre ___ : le réseau du patient doit répondre 0.8464, avec 19 paramètres.
#
# 24 · A network of layers
# A network chains layers: what one returns goes into the next. Replace the four ___:
# the patient's network should answer 0.8464, with 19 parameters.

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def relu(x):
    return np.maximum(0, x)


class Layer:
    def __init__(self, n_inputs, n_neurons, activation_function):
        self.inputs = np.zeros((n_inputs, 1))
        self.outputs = np.zeros((n_neurons, 1))
        self.weights = np.random.uniform(-1, 1, (n_neurons, n_inputs))
        self.biases = np.random.uniform(-1, 1, (n_neurons, 1))
        self.activation = activation_function

    def forward(self, inputs):
        self.inputs = np.array(inputs).reshape(-1, 1)
        self.outputs = np.dot(self.weights, self.inputs) + self.biases
        return self.activation(self.outputs)


class Network:
    def __init__(self, layers):
        self.layers = layers

    def forward(self, inputs):
        values = inputs
        for layer in self.layers:
            # Toute une ligne : les valeurs traversent cette couche.
            # A whole line: the values go through this layer.
            ___
        return values

    def count_parameters(self):
        total = 0
        for layer in self.layers:
            total += ___
        return total


def hidden_layer(n_inputs, n_hidden):
    # n_hidden neurones à ReLU, qui lisent n_inputs mesures.
    # n_hidden ReLU neurons, which read n_inputs measurements.
    return ___


def output_layer(n_hidden):
    # Un seul neurone, qui lit la couche cachée et rend une probabilité.
    # A single neuron, which reads the hidden layer and gives a probability.
    return ___


# Le réseau du patient : les poids de l'exercice 04 remplacent les tirages.
# The patient's network: the weights of exercise 04 replace the draws.
hidden = hidden_layer(4, 3)
hidden.weights = np.array(
    [
        [0.8, 0.5, -0.9, 0.1],
        [-0.3, 0.2, 0.4, -1.1],
        [0.6, -0.4, -0.5, 0.9],
    ]
)
hidden.biases = np.array([[-1.0], [0.5], [-0.2]])
output = output_layer(3)
output.weights = np.array([[0.9, 0.7, 0.6]])
output.biases = np.array([[-1.5]])
network = Network([hidden, output])

proba = network.forward([1.5, 2.0, -1.8, 0.3])
print("proba =", np.round(proba, 4))
print("total =", network.count_parameters())
