# 17 · Des poids au hasard
# Avant d'apprendre, un neurone tire ses poids au hasard entre -1 et 1. Remplace les
# trois ___ : la graine 1 doit donner -0.16595599, 0.44064899 et -0.99977125.
#
# 17 · Random weights
# Before it learns, a neuron draws its weights at random between -1 and 1. Replace
# the three ___: seed 1 should give -0.16595599, 0.44064899 and -0.99977125.

import numpy as np


def stretch(draws):
    # Étire tout le tableau : 0 devient -1, 0.5 devient 0, et 1 reste 1.
    # Stretches the whole array: 0 becomes -1, 0.5 becomes 0, and 1 stays 1.
    return 2 * draws - 1


def random_weights(n_inputs, seed):
    np.random.seed(seed)
    # Une seule colonne, avec une ligne par entrée.
    # A single column, with one row for each input.
    draws = np.random.random((n_inputs, 1))
    return stretch(draws)


synaptic_weights = random_weights(3, seed=1)
print("synaptic_weights =")
print(synaptic_weights)
