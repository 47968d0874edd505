# 22 · Construire une couche
# Une couche range ses poids et ses biais dans deux tableaux NumPy, tirés au hasard,
# uniformément entre -1 et 1. Remplace les deux ___ : pour 3 entrées et 2 neurones,
# leurs formes doivent être (2, 3) et (2, 1).
#
# 22 · Building a layer
# A layer keeps its weights and its biases in two NumPy arrays, drawn at random,
# uniformly between -1 and 1. Replace the two ___: for 3 inputs and 2 neurons, their
# shapes should be (2, 3) and (2, 1).

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


class Layer:
    def __init__(self, n_inputs, n_neurons, activation_function):
        self.inputs = np.zeros((n_inputs, 1))
        self.outputs = np.zeros((n_neurons, 1))
        self.weights = ___
        self.biases = ___
        self.activation = activation_function


layer = Layer(3, 2, sigmoid)
print("weights", np.shape(layer.weights))
print(layer.weights)
print("biases", np.shape(layer.biases))
print(layer.biases)
