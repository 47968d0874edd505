# 20 · L'entraînement
# Le neurone répond, mesure son erreur, corrige ses poids, et recommence 10 000 fois.
# Remplace les trois ___, puis lance ce fichier avec Python : les poids doivent
# arriver à 9.67299303, -0.2078435 et -4.62963669.
#
# 20 · Training
# The neuron answers, measures its error, corrects its weights, and does it again
# 10,000 times. Replace the three ___, then run this file with Python: the weights
# should reach 9.67299303, -0.2078435 and -4.62963669.

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def sigmoid_derivative(output):
    return output * (1 - output)


def train(input_layer, training_outputs, start_weights, iterations):
    synaptic_weights = start_weights.copy()
    for _ in range(iterations):
        outputs = sigmoid(np.dot(input_layer, synaptic_weights))
        # Une erreur par exemple. / One error for each example.
        error = ___
        # Un ajustement par exemple. / One adjustment for each example.
        adjustments = ___
        # Une correction par poids. / One correction for each weight.
        synaptic_weights += ___
    return synaptic_weights


training_inputs = np.array([[0, 0, 1], [1, 1, 1], [1, 0, 1], [0, 1, 1]])
training_outputs = np.array([[0, 1, 1, 0]]).T

# Ce bloc ne tourne que si tu lances le fichier toi-même.
# This block runs only when you run the file yourself.
if __name__ == "__main__":
    np.random.seed(1)
    start_weights = 2 * np.random.random((3, 1)) - 1
    synaptic_weights = train(training_inputs, training_outputs, start_weights, 10_000)
    print("synaptic_weights =")
    print(synaptic_weights)
    print("outputs =")
    print(sigmoid(np.dot(training_inputs, synaptic_weights)))
