# 12 · Le XOR, en deux couches
# Le XOR répond 1 quand une entrée vaut 1, et une seule. Un perceptron n'y arrive pas,
# mais trois, oui. Remplace les quatre ___ : les réponses doivent être 0, 1, 1 et 0.
#
# 12 · XOR, in two layers
# XOR answers 1 when one input is 1, and only one. One perceptron cannot do that, but
# three can. Replace the four ___: the answers should be 0, 1, 1 and 0.


def escalier(z):
    return 1 if z >= 0 else 0


def porte_et(x1, x2):
    return escalier(x1 + x2 - 1.5)


def porte_ou(x1, x2):
    return escalier(x1 + x2 - 0.5)


def porte_non_et(x1, x2):
    # Le contraire du ET. / The opposite of AND.
    return escalier(___)


def couche_cachee(x1, x2):
    # Deux portes, qui lisent les entrées. / Two gates, which read the inputs.
    h1 = ___
    h2 = ___
    return h1, h2


def sortie(h1, h2):
    # Une porte, qui lit leurs réponses. / One gate, which reads their answers.
    return ___


def porte_xor(x1, x2):
    h1, h2 = couche_cachee(x1, x2)
    return sortie(h1, h2)


for cas in [(0, 0), (0, 1), (1, 0), (1, 1)]:
    print(cas, "-> h =", couche_cachee(*cas), "->", porte_xor(*cas))
