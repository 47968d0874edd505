# 01 · La somme pondérée
# Un neurone multiplie chaque mesure par son poids, additionne le tout, puis ajoute
# son biais. Remplace les deux ___ : pour ce patient, tu dois trouver z = 2.85.
#
# 01 · The weighted sum
# A neuron multiplies each measurement by its weight, adds them all up, then adds
# its bias. Replace the two ___: for this patient, you should find z = 2.85.

x = [1.5, 2.0, -1.8, 0.3]  # température, respiration, saturation, âge
w = [0.8, 0.5, -0.9, 0.1]
b = -1.0


def somme_ponderee(x, w, b):
    produits = [xi * wi for xi, wi in zip(x, w)]
    return ___(produits) + ___


z = somme_ponderee(x, w, b)
print("z =", round(z, 4))
