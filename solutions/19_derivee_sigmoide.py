# 19 · La pente de la sigmoïde
# Mesure la pente de la courbe, puis calcule-la à partir de la seule sortie. Remplace
# les trois ___ : en z = 2, les deux méthodes doivent donner 0.104994.
#
# 19 · The sigmoid's slope
# Measure the slope of the curve, then compute it from the output alone. Replace the
# three ___: at z = 2, both methods should give 0.104994.

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def measured_slope(z, h):
    # De combien la sigmoïde monte-t-elle entre z - h et z + h ?
    # How far does the sigmoid rise between z - h and z + h?
    rise = sigmoid(z + h) - sigmoid(z - h)
    return rise / (2 * h)


def sigmoid_derivative(output):
    # output est déjà sorti de la sigmoïde : il est entre 0 et 1.
    # output has already come out of the sigmoid: it is between 0 and 1.
    return output * (1 - output)


def exact_slope(z):
    # z est une somme pondérée. / z is a weighted sum.
    return sigmoid_derivative(sigmoid(z))


print("measured_slope(2, 0.001) =", np.round(measured_slope(2, 0.001), 6))
print("exact_slope(2)           =", np.round(exact_slope(2), 6))
