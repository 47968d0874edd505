# 25 · L'erreur quadratique
# Un seul nombre dit à quel point un réseau se trompe. y est la colonne des sorties
# désirées, s celle des sorties obtenues. Remplace les trois ___ : l'erreur totale du
# neurone de l'exercice 20 doit passer de 0.6199 à 0.0001.
#
# 25 · The squared error
# One number says how wrong a network is. y is the column of wanted outputs, and s the
# column of actual ones. Replace the three ___: the total error of the neuron of
# exercise 20 should fall from 0.6199 to 0.0001.

import numpy as np


def ecarts_carres(y, s):
    # Une colonne : un carré par sortie. / A column: one square for each output.
    return ___


def erreur_exemple(y, s):
    # Un seul nombre. / A single number.
    carres = ecarts_carres(y, s)
    return ___


def erreur_totale(Y, S):
    # Y et S : une colonne par exemple. / Y and S: one column for each example.
    total = 0
    for y, s in zip(Y, S):
        ___
    return total


Y = [np.array([[y]]) for y in [0, 1, 1, 0]]
S_avant = [np.array([[s]]) for s in [0.2690, 0.3263, 0.2376, 0.3638]]
S_apres = [np.array([[s]]) for s in [0.0097, 0.9921, 0.9936, 0.0079]]
print("avant / before :", round(erreur_totale(Y, S_avant), 4))
print("après / after  :", round(erreur_totale(Y, S_apres), 4))
