# 09 · La porte ET
# Elle répond 1 quand ses deux entrées valent 1, et 0 dans les trois autres cas.
# Remplace les trois ___ par des nombres. Tous les réglages qui marchent sont acceptés.
#
# 09 · The AND gate
# It answers 1 when both its inputs are 1, and 0 in the other three cases.
# Replace the three ___ with numbers. Any setting that works is accepted.

w1 = ___
w2 = ___
b = ___


def escalier(z):
    return 1 if z >= 0 else 0


def score(x1, x2):
    # round efface les erreurs d'arrondi. / round wipes out rounding errors.
    return round(w1 * x1 + w2 * x2 + b, 10)


def porte_et(x1, x2):
    return escalier(score(x1, x2))


for x1, x2 in [(0, 0), (0, 1), (1, 0), (1, 1)]:
    print(x1, x2, "->", porte_et(x1, x2), " score =", score(x1, x2))
