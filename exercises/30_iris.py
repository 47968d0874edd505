# 30 · Reconnaître des iris
# Le même réseau apprend sur 100 vraies fleurs, puis passe un examen sur 50 autres.
# Remplace les cinq ___, plus bas : il doit en reconnaître au moins 90 %.
#
# 30 · Recognising irises
# The same network learns from 100 real flowers, then sits an exam on 50 others.
# Replace the five ___, further down: it should recognise at least 90% of them.
#
# iris.csv : mesures d'Edgar Anderson / Edgar Anderson's measurements (cm). R. A. Fisher,
# "The use of multiple measurements in taxonomic problems", Annals of Eugenics 7, 1936.

from pathlib import Path

import numpy as np

ESPECES = ["setosa", "versicolor", "virginica"]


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


def lire_iris():
    # Une ligne par fleur. Son espèce : 0, 1 ou 2.
    # One row for each flower. Its species: 0, 1 or 2.
    texte = (Path(__file__).parent / "iris.csv").read_text(encoding="utf-8")
    lignes = [ligne.split(",") for ligne in texte.splitlines()[1:]]
    mesures = np.array([ligne[:4] for ligne in lignes], dtype=float)
    especes = np.array([ESPECES.index(ligne[4]) for ligne in lignes])
    return mesures, especes


def normaliser(mesures, reference):
    moyennes = reference.mean(axis=0)
    ecarts_types = reference.std(axis=0)
    return ___


def cible(espece):
    y = np.zeros((3, 1))
    ___
    return y


def predire(reseau, x):
    # Le numéro d'une espèce. / The number of a species.
    return ___


def taux_de_reussite(predictions, especes):
    # Deux tableaux NumPy ; rend un nombre entre 0 et 1.
    # Two NumPy arrays; returns a number between 0 and 1.
    return ___


def entrainer(reseau, apprises, especes, pas=0.5, epoques=15):
    entrees = normaliser(apprises, apprises)
    for _ in range(epoques):
        # Le fichier est trié : on mélange. / The file is sorted, so we shuffle.
        for i in np.random.permutation(len(entrees)):
            retropropager(reseau, entrees[i], cible(especes[i]), pas)


def evaluer(reseau, apprises, inconnues, especes):
    # especes : celles des fleurs inconnues. / especes: those of the unseen flowers.
    entrees = ___
    predictions = np.array([predire(reseau, x) for x in entrees])
    return taux_de_reussite(predictions, especes)


if __name__ == "__main__":
    np.random.seed(1)
    mesures, especes = lire_iris()
    examen = np.arange(len(mesures)) % 3 == 2  # une sur trois / one in three
    apprises, inconnues = mesures[~examen], mesures[examen]
    reseau = [Layer(4, 5, sigmoid), Layer(5, 3, sigmoid)]
    entrainer(reseau, apprises, especes[~examen])
    taux = evaluer(reseau, apprises, inconnues, especes[examen])
    print(f"fleurs inconnues reconnues / unseen flowers recognised : {taux:.0%}")
