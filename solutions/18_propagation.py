# 18 · La propagation
# Le neurone répond à quatre exemples d'un coup, sans boucle. Remplace les trois ___ :
# ses sorties doivent valoir 0.2689864, 0.3262757, 0.23762817 et 0.36375058.
#
# 18 · The forward pass
# The neuron answers four examples at once, with no loop. Replace the three ___: its
# outputs should be 0.2689864, 0.3262757, 0.23762817 and 0.36375058.

import numpy as np


def sigmoid(x):
    # x est un tableau entier. / x is a whole array.
    return 1 / (1 + np.exp(-x))


def weighted_sums(input_layer, synaptic_weights):
    # Une colonne : la somme pondérée de chaque ligne de input_layer.
    # A column: the weighted sum of each row of input_layer.
    return np.dot(input_layer, synaptic_weights)


def propagate(input_layer, synaptic_weights):
    # Une colonne : la sortie du neurone pour chaque exemple.
    # A column: the neuron's output for each example.
    return sigmoid(weighted_sums(input_layer, synaptic_weights))


training_inputs = np.array(
    [
        [0, 0, 1],
        [1, 1, 1],
        [1, 0, 1],
        [0, 1, 1],
    ]
)
np.random.seed(1)
synaptic_weights = 2 * np.random.random((3, 1)) - 1

outputs = propagate(training_inputs, synaptic_weights)
print("outputs =")
print(outputs)
