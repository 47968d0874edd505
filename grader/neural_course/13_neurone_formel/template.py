# 13 · Le neurone formel
# Trois fonctions à la suite : h donne l'entrée totale E, f donne l'état A, et g donne
# la sortie S. Remplace les quatre ___ : E doit valoir 1.5, et le dernier S, 82.
#
# 13 · The formal neuron
# Three functions in a row: h gives the total input E, f gives the state A, and g gives
# the output S. Replace the four ___: E should be 1.5, and the last S should be 82.

import math


def h(e, w):
    # Pour un nombre quelconque d'entrées. / For any number of inputs.
    return ___


def neurone_formel(e, w, f, g):
    E = ___
    A = ___
    S = ___
    return E, A, S


# Deux choix pour f. / Two choices for f.
def escalier(x):
    return 1 if x >= 0 else 0


def sigmoide(x):
    return 1 / (1 + math.exp(-x))


# Deux choix pour g. / Two choices for g.
def identite(x):
    return x


def pourcentage(x):
    return round(100 * x)


entrees = [1, 0, 2]
poids = [0.5, -1, 0.5]
print("E, A, S =", neurone_formel(entrees, poids, escalier, identite))
print("E, A, S =", neurone_formel(entrees, poids, sigmoide, pourcentage))
