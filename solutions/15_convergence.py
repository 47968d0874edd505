# 15 · Apprendre jusqu'au sans-faute
# Le perceptron repasse sur ses exemples, jusqu'à faire un tour complet sans erreur.
# Remplace les quatre ___ : il doit y arriver pour ET et OU, mais jamais pour XOR.
#
# 15 · Learning until there is no error
# The perceptron goes over its examples until it gets through them all with no error.
# Replace the four ___: it should get there for AND and OR, but never for XOR.

# Un exemple : (entrées e, réponse désirée d). / An example: (inputs e, desired d).
ET = [([0, 0], 0), ([0, 1], 0), ([1, 0], 0), ([1, 1], 1)]
OU = [([0, 0], 0), ([0, 1], 1), ([1, 0], 1), ([1, 1], 1)]
XOR = [([0, 0], 0), ([0, 1], 1), ([1, 0], 1), ([1, 1], 0)]


def predire(e, w, b):
    return 1 if sum(ei * wi for ei, wi in zip(e, w)) + b >= 0 else 0


def corriger(w, b, e, d, s, k):
    return [wi + k * (d - s) * ei for wi, ei in zip(w, e)], b + k * (d - s)


def epoque(w, b, exemples, k):
    # Un passage sur tous les exemples. / One pass over all the examples.
    erreurs = 0
    for e, d in exemples:
        s = predire(e, w, b)
        if s != d:
            w, b = corriger(w, b, e, d, s, k)
            erreurs += 1
    return w, b, erreurs


def entrainer(exemples, k, max_epoques):
    w, b = [0] * len(exemples[0][0]), 0
    historique = []  # les erreurs de chaque époque / the errors of each epoch
    while len(historique) < max_epoques:
        w, b, erreurs = epoque(w, b, exemples, k)
        historique.append(erreurs)
        if erreurs == 0:
            break
    return w, b, historique


if __name__ == "__main__":
    for nom, porte in [("ET / AND", ET), ("OU / OR", OU), ("XOR", XOR)]:
        poids, biais, fautes = entrainer(porte, 1, 10)
        print(nom, ": w =", poids, " b =", biais, " erreurs =", fautes)
