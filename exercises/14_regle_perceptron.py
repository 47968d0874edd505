# 14 · La règle du perceptron
# Le perceptron a répondu s, et on désirait d : corrige ses poids, par pas de taille k.
# Remplace les trois ___ : rien ne doit changer quand d et s sont égaux.
#
# 14 · The perceptron rule
# The perceptron answered s, and we wanted d: correct its weights, in steps of size k.
# Replace the three ___: nothing should change when d and s are equal.


def erreur(d, s):
    # Positive si la réponse est trop basse. / Positive if the answer is too low.
    return ___


def corriger_poids(w, e, d, s, k):
    # La liste des nouveaux poids. / The list of the new weights.
    return [___ for wi, ei in zip(w, e)]


def corriger_biais(b, d, s, k):
    # Le nouveau biais. / The new bias.
    return ___


for d, s in [(1, 1), (0, 0), (0, 1), (1, 0)]:
    poids = corriger_poids([2, 2, 2], [1, 0, -1], d, s, 0.5)
    biais = corriger_biais(-1, d, s, 0.5)
    print("d =", d, " s =", s, "-> w =", poids, " b =", biais)
