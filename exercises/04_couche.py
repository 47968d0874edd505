# 04 · Une couche de neurones
# Trois neurones lisent les mêmes mesures : chacun a sa ligne de poids dans W, et son
# biais. Remplace les trois ___ : h doit valoir [2.85, 0, 1.07], et proba 0.8464.
#
# 04 · A layer of neurons
# Three neurons read the same measurements: each has its row of weights in W, and its
# own bias. Replace the three ___: h should be [2.85, 0, 1.07], and proba 0.8464.

import math

x = [1.5, 2.0, -1.8, 0.3]
W = [[0.8, 0.5, -0.9, 0.1], [-0.3, 0.2, 0.4, -1.1], [0.6, -0.4, -0.5, 0.9]]
b = [-1.0, 0.5, -0.2]
w_sortie = [0.9, 0.7, 0.6]
b_sortie = -1.5


def relu(z):
    return max(___, z)


def sigmoide(z):
    return 1 / (1 + math.exp(___))


def couche(x, W, b):
    return [relu(sum(xi * wi for xi, wi in zip(x, ligne)) + bi) for ligne, bi in zip(W, ___)]


h = couche(x, W, b)
proba = sigmoide(sum(hi * wi for hi, wi in zip(h, w_sortie)) + b_sortie)
print("h =", [round(hi, 4) for hi in h], " proba =", round(proba, 4))
