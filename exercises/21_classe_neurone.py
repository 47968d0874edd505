# 21 · Le neurone devient une classe
# Un objet Neuron garde ses poids, répond et s'entraîne. Remplace les quatre ___, puis
# lance ce fichier avec Python : pour [1, 0, 0], jamais vu, il doit répondre 0.99993704.
#
# 21 · The neuron becomes a class
# A Neuron object keeps its weights, answers and trains. Replace the four ___, then run
# this file with Python: for [1, 0, 0], which it never saw, it should answer 0.99993704.

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def sigmoid_derivative(output):
    return output * (1 - output)


class Neuron:
    def __init__(self, start_weights):
        # Range une copie des poids dans l'attribut synaptic_weights de ce neurone.
        # Keep a copy of the weights in this neuron's attribute synaptic_weights.
        ___ = np.array(start_weights, dtype=float)

    def think(self, inputs):
        # La sortie de ce neurone. / This neuron's output.
        return ___

    def train(self, inputs, training_outputs, iterations):
        for _ in range(iterations):
            # Demande au neurone sa réponse. / Ask the neuron for its answer.
            outputs = ___
            error = training_outputs - outputs
            adjustments = error * sigmoid_derivative(outputs)
            correction = np.dot(inputs.T, adjustments)
            # Toute une ligne : ajoute la correction aux poids de ce neurone.
            # A whole line: add the correction to this neuron's weights.
            ___


if __name__ == "__main__":
    np.random.seed(1)
    neuron = Neuron(2 * np.random.random((3, 1)) - 1)
    examples = np.array([[0, 0, 1], [1, 1, 1], [1, 0, 1], [0, 1, 1]])
    neuron.train(examples, np.array([[0, 1, 1, 0]]).T, 10_000)
    print("[1, 0, 0] ->", neuron.think(np.array([1, 0, 0])))
