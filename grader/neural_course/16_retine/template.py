# 16 · Une rétine pour voir
# Ce perceptron apprend à repérer une barre verticale dans une image de 3 pixels sur 3.
# Remplace les quatre ___ : pour les trois images nouvelles, il doit répondre 1, 0 et 1.
#
# 16 · A retina to see with
# This perceptron learns to spot a vertical bar in an image of 3 by 3 pixels.
# Replace the four ___: for the three new images, it should answer 1, 0 and 1.

# Les cellules de la rétine :   0 1 2
# The cells of the retina:      3 4 5
#                               6 7 8
CHAMPS = [[0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 1, 2], [3, 4, 5], [6, 7, 8]]

# Un exemple : (rangées de l'image, d). / An example: (rows of the image, d).
EXEMPLES = [
    (["X..", "X..", "X.."], 1),
    (["XXX", "...", "..."], 0),
    ([".X.", ".X.", ".X."], 1),
    (["...", "XXX", "..."], 0),
    (["..X", "..X", "..X"], 1),
    (["...", "...", "XXX"], 0),
    (["X..", ".X.", "..X"], 0),
    (["XXX", "X..", "XXX"], 1),
    ([".X.", "XXX", ".X."], 1),
]


def retine(image):
    # "X" est allumé, "." est éteint. / "X" is on, and "." is off.
    return [___ for rangee in image for pixel in rangee]


def allumees(cellules, champ):
    # Combien de cellules de ce champ valent 1 ? / How many cells of this field are 1?
    return ___


def associations(image):
    # Une réponse par champ. / One answer for each field.
    cellules = retine(image)
    return [int(allumees(cellules, champ) >= 3) for champ in CHAMPS]


def decision(e, w, b):
    return int(sum(ei * wi for ei, wi in zip(e, w)) + b >= 0)


def reconnaitre(image, w, b):
    return ___


def corriger(w, b, e, d, s, k):
    return [wi + k * (d - s) * ei for wi, ei in zip(w, e)], b + k * (d - s)


def entrainer(exemples, k, epoques):
    w, b = [0] * len(CHAMPS), 0
    for _epoque in range(epoques):
        for image, d in exemples:
            s = reconnaitre(image, w, b)
            # Mets à jour les poids et le biais. / Update the weights and the bias.
            ___
    return w, b


if __name__ == "__main__":
    poids, biais = entrainer(EXEMPLES, 1, 10)
    print("w =", poids, " b =", biais)
    for dessin in [["X.X", "X..", "XX."], ["X..", "XXX", "..X"], ["XXX", ".X.", ".X."]]:
        print("", *dessin, sep="\n")
        print("->", reconnaitre(dessin, poids, biais))
