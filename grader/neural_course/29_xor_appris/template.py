# 29 · Le réseau apprend XOR
# Le début du fichier vient de l'exercice 28. Remplace les quatre ___, plus bas : parti
# de poids au hasard, le réseau apprend XOR en 253 époques.
#
# 29 · The network learns XOR
# The start of the file comes from exercise 28. Replace the four ___, further down:
# starting from random weights, the network learns XOR in 253 epochs.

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
        ecart_entrees = self.weights.T @ delta
        self.weights += pas * delta @ self.inputs.T
        self.biases += pas * delta
        return ecart_entrees


def propager(reseau, x):
    for layer in reseau:
        x = layer.forward(x)
    return x


def retropropager(reseau, x, y, pas):
    ecart = y - propager(reseau, x)
    for layer in reversed(reseau):
        ecart = layer.backward(ecart, pas)


def erreur_exemple(y, s):
    return np.sum((y - s) ** 2) / 2


def une_epoque(reseau, exemples, pas):
    for x, y in exemples:
        ___


def erreurs(reseau, exemples):
    # Une erreur par exemple. / One error for each example.
    return [___ for x, y in exemples]


def a_converge(liste_erreurs, seuil):
    # True ou False. / True or False.
    return ___


def entrainer(reseau, exemples, pas, seuil, maximum):
    # Rend le nombre d'époques effectuées. / Returns the number of epochs done.
    epoques = 0
    while ___:
        une_epoque(reseau, exemples, pas)
        epoques += 1
    return epoques


XOR = [([0, 0], 0), ([0, 1], 1), ([1, 0], 1), ([1, 1], 0)]

if __name__ == "__main__":
    np.random.seed(1)
    reseau = [Layer(2, 4, sigmoid), Layer(4, 1, sigmoid)]
    epoques = entrainer(reseau, XOR, pas=2, seuil=0.01, maximum=5000)
    print("époques / epochs :", epoques)
    for x, y in XOR:
        print(x, "->", round(propager(reseau, x).item(), 2), " y =", y)
