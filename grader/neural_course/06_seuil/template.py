# 06 · Le seuil
# Cette activation répond par oui (1) ou par non (0) : oui quand z est strictement
# positif. Remplace les deux ___ : 2.85 doit donner 1 ; -0.6 et 0 doivent donner 0.
#
# 06 · The threshold
# This activation answers yes (1) or no (0): yes when z is strictly positive.
# Replace the two ___: 2.85 should give 1; -0.6 and 0 should give 0.


def seuil(z):
    if ___:
        return 1
    return 0


def neurone(x, w, b):
    z = sum(xi * wi for xi, wi in zip(x, w)) + b
    return ___


print("seuil(2.85) =", seuil(2.85))
print("seuil(-0.6) =", seuil(-0.6))
print("seuil(0) =", seuil(0))

patient = [1.5, 2.0, -1.8, 0.3]
print("neurone 1 :", neurone(patient, [0.8, 0.5, -0.9, 0.1], -1.0))
print("neurone 2 :", neurone(patient, [-0.3, 0.2, 0.4, -1.1], 0.5))
