# 08 · L'escalier et le biais
# Le perceptron répond 1 quand son score est positif ou nul, et 0 sinon. Remplace les
# trois ___ : avec un score de 0.5, y doit valoir 1 ; avec -0.5, y doit valoir 0.
#
# 08 · The step and the bias
# The perceptron answers 1 when its score is positive or zero, and 0 otherwise. Replace
# the three ___: with a score of 0.5, y should be 1; with -0.5, y should be 0.


def escalier(z):
    return ___


def score(x, w, b):
    return sum(wi * xi for wi, xi in zip(w, x)) + b


def perceptron(x, w, b):
    return ___


def biais_pour(seuil):
    # Le biais d'un perceptron qui s'active dès que w · x atteint ce seuil.
    # The bias of a perceptron that fires as soon as w · x reaches this threshold.
    return ___


x = [1, 0]
w = [0.5, -1]
print("b = 0 : score =", score(x, w, 0), " y =", perceptron(x, w, 0))
print("b = -1 : score =", score(x, w, -1), " y =", perceptron(x, w, -1))
print("seuil = 3 : b =", biais_pour(3))
