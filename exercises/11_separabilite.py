# 11 · Ce qu'un perceptron sait faire
# Il existe 16 portes à deux entrées. Pour chacune, essayons des poids et des biais.
# Remplace les trois ___ : 14 portes doivent trouver un réglage, mais pas le XOR.
#
# 11 · What a perceptron can do
# There are 16 gates with two inputs. For each one, let us try weights and biases.
# Replace the three ___: 14 gates should find a setting, but not XOR.

from itertools import product

ENTREES = [(0, 0), (0, 1), (1, 0), (1, 1)]
PORTES = [list(reponses) for reponses in product([0, 1], repeat=4)]
ESSAIS = [-2, -1, 0, 1, 2]


def escalier(z):
    return 1 if z >= 0 else 0


def table(w1, w2, b):
    # Les quatre réponses de ce perceptron. / This perceptron's four answers.
    return [___ for x1, x2 in ENTREES]


def chercher(porte, valeurs):
    # Tous les réglages qui réalisent la porte. / All the settings that make the gate.
    reglages = []
    for w1, w2, b in product(valeurs, repeat=3):
        if ___:
            reglages.append([w1, w2, b])
    return reglages


def separables(portes, valeurs):
    # Les portes qui ont au moins un réglage. / The gates with at least one setting.
    return [porte for porte in portes if ___]


if __name__ == "__main__":
    print("ET / AND :", chercher([0, 0, 0, 1], ESSAIS))
    print("XOR :", chercher([0, 1, 1, 0], ESSAIS))
    print("separables :", len(separables(PORTES, ESSAIS)), "/", len(PORTES))
