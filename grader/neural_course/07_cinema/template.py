# 07 · Cinéma ou canapé ?
# Quatre questions, un poids pour chacune, et tu sors si le score dépasse le seuil.
# La fatigue te retient à la maison, quatre fois plus que la pluie.
# Remplace les trois ___ : ce soir, le score doit valoir 1, et la décision aussi.
#
# 07 · Cinema or sofa?
# Four questions, a weight for each, and you go out if the score is above the
# threshold. Tiredness keeps you at home, four times as much as rain does.
# Replace the three ___: tonight, the score should be 1, and so should the decision.

# bon film, argent, fatigue, pluie / good film, money, tiredness, rain
poids = [2, 3, ___, -1]
ce_soir = [1, 1, 1, 0]  # 1 = oui / yes, 0 = non / no


def score(x, w):
    x1, x2, x3, x4 = x
    w1, w2, w3, w4 = w
    return ___


def decision(x, w, seuil):
    if ___:
        return 1  # cinéma / cinema
    return 0  # canapé / sofa


print("score =", score(ce_soir, poids))
print("decision =", decision(ce_soir, poids, 0))
