# 10 · La porte OU
# Elle répond 1 dès qu'une entrée au moins vaut 1, et 0 quand les deux valent 0.
# Remplace les trois ___ par des nombres. Tous les réglages qui marchent sont acceptés.
#
# 10 · The OR gate
# It answers 1 as soon as at least one input is 1, and 0 when both are 0.
# Replace the three ___ with numbers. Any setting that works is accepted.

w1 = ___
w2 = ___
b = ___


def escalier(z):
    return 1 if z >= 0 else 0


def score(x1, x2):
    # round efface les erreurs d'arrondi. / round wipes out rounding errors.
    return round(w1 * x1 + w2 * x2 + b, 10)


def porte_ou(x1, x2):
    return escalier(score(x1, x2))


for x1, x2 in [(0, 0), (0, 1), (1, 0), (1, 1)]:
    print(x1, x2, "->", porte_ou(x1, x2), " score =", score(x1, x2))
