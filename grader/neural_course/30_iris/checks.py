import random

import numpy as np

from grader.api import expect


def draw(rng, rows, columns=1):
    numbers = [round(rng.uniform(-1, 1), 2) for _ in range(rows * columns)]
    return np.array(numbers).reshape(rows, columns)


def make_layer(student, weights, biases):
    layer = student.Layer(len(weights[0]), len(weights), student.sigmoid)
    layer.weights = np.array(weights, dtype=float)
    layer.biases = np.array(biases, dtype=float).reshape(-1, 1)
    return layer


def test_normalising(agrees, rng):
    """
    fr: Chaque colonne est normalisée d'après la même colonne de la référence
    en: Each column is normalised by the same column of the reference
    """
    reference = np.array([[2.0, 10.0], [6.0, 30.0]])
    one = (np.array([[8.0, 15.0]]), reference)
    drawn = (draw(rng, 3, 4) / 7, draw(rng, 8, 4))
    # Wide enough for the tiny number that is often added to a divisor, in case it is 0.
    agrees("normaliser", [one, (reference, reference.copy()), drawn], tolerance=1e-4)


def test_target(agrees):
    """
    fr: La sortie désirée pour chacune des trois espèces
    en: The wanted output for each of the three species
    """
    agrees("cible", [0, 1, 2])


def test_one_prediction(student, agrees):
    """
    fr: La prédiction d'un réseau dont les trois sorties valent 0.27, 0.5 et 0.88
    en: The prediction of a network whose three outputs are 0.27, 0.5 and 0.88
    """
    agrees("predire", [([make_layer(student, [[-1], [0], [2]], [0, 0, 0])], [1])])


def test_prediction(student, agrees, rng):
    """
    fr: La prédiction désigne le neurone de sortie qui répond le plus fort
    en: The prediction names the output neuron that answers loudest
    """
    network = [make_layer(student, [[0, 1, 0], [0, 0, 1], [1, 0, 0]], [0, 0, 0])]
    deep = [make_layer(student, [[1], [-1], [0]], [0, 0, 0]), *network]
    # In the last flower, no output reaches 0.5: there is still a loudest one.
    flowers = [[2, -1, 0], [0, 3, 1], [1, 0, 2], [-3, -2, -1], rng.sample(range(-5, 6), 3)]
    agrees("predire", [*((network, x) for x in flowers), (deep, [2]), (deep, [-2])])


def test_success_rate(agrees, rng):
    """
    fr: La proportion de prédictions justes
    en: The share of predictions that are right
    """
    cases = [([0, 1, 2, 2], [0, 1, 1, 2]), ([2, 0], [2, 0]), ([2, 2, 0, 1, 1], [0, 1, 0, 2, 0])]
    cases.append(([0, 0, *rng.choices(range(3), k=5)], [0, 1, *rng.choices(range(3), k=5)]))
    agrees("taux_de_reussite", [(np.array(guesses), np.array(truth)) for guesses, truth in cases])


def test_unseen_flowers(student, agrees, rng):
    """
    fr: Les fleurs inconnues sont mises à la même échelle que les fleurs apprises
    en: Unseen flowers are put on the same scale as the flowers learnt
    """
    # Species 0 below -0.5, species 2 above 0.5, and species 1 in between.
    network = [make_layer(student, [[-4], [0], [4]], [-2, 0, -2])]
    cases = [
        ([1, 1, 3, 3], [2, 3, 4, 5], [1, 2, 2, 2]),
        ([10, 10, 10, 30, 30, 30], [2, 6, 12, 17, 22, 26], [0, 0, 0, 1, 1, 1]),
        ([1, 1, 3, 3], [rng.randint(0, 20) / 5 for _ in range(5)], [0, 1, 2, 1, 0]),
    ]
    agrees(
        "evaluer",
        [
            (network, np.vstack(learnt), np.vstack(unseen), np.array(species))
            for learnt, unseen, species in cases
        ],
    )


def test_iris(student, remote):
    """
    fr: Entraîné sur 100 iris, le réseau reconnaît au moins 90 % des 50 autres
    en: Trained on 100 irises, the network recognises at least 90% of the other 50
    """
    # The first weights and the shuffling are fixed, so that luck plays no part in the mark.
    fixed = random.Random(1)
    network = [make_layer(student, draw(fixed, m, n), draw(fixed, m)) for n, m in [(4, 5), (5, 3)]]
    remote("numpy.random.seed(1)")
    flowers, species = student.lire_iris()
    unseen = np.arange(150) % 3 == 2
    student.entrainer(network, flowers[~unseen], species[~unseen])
    rate = student.evaluer(network, flowers[~unseen], flowers[unseen], species[unseen])
    assert 0.9 <= rate <= 1
    # Another wrong blank can give a good rate to a network that learnt the wrong targets.
    for number, target in enumerate(np.eye(3)):
        expect(student.cible(number), np.vstack(target))
