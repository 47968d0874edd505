from grader.api import expect

WEIGHTS = [1, 2, -3, -2]


def test_weights(agrees):
    """
    fr: Les poids du film, de l'argent, de la fatigue et de la pluie
    en: The weights of the film, money, tiredness and rain
    """
    agrees("poids")


def test_score(agrees):
    """
    fr: Le score de quelques soirées, pour quelqu'un qui a d'autres goûts
    en: The score of a few evenings, for someone with other tastes
    """
    evenings = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [1, 1, 1, 1], [0, 0, 0, 0]]
    agrees("score", [(x, [5, 2, -3, -2]) for x in evenings])


def test_random_scores(agrees, rng):
    """
    fr: Le score, quels que soient les entrées et les poids
    en: The score, for any inputs and weights
    """

    def numbers(low):
        return [rng.randint(low, 5) for _ in range(4)]

    unrounded = ([1, 1, 1, 1], [rng.uniform(-5, 5) for _ in range(4)])
    agrees("score", [*((numbers(1), numbers(-5)) for _ in range(3)), unrounded])


def test_decision(agrees):
    """
    fr: La décision quand le score est au-dessus ou au-dessous de 0
    en: The decision when the score is above or below 0
    """
    agrees("decision", [(x, WEIGHTS, 0) for x in ([1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 0, 0])])


def test_other_thresholds(agrees, rng):
    """
    fr: La décision avec un autre seuil
    en: The decision with another threshold
    """
    cases = [([1, 1, 0, 0], 5), ([0, 0, 0, 1], -3), ([0, 1, 0, 0], 1.99999)]
    cases += [(rng.choices([0, 1], k=4), round(rng.uniform(-3, 3), 2)) for _ in range(3)]
    agrees("decision", [(x, WEIGHTS, threshold) for x, threshold in cases])


def test_tie(agrees):
    """
    fr: La décision quand le score est égal au seuil
    en: The decision when the score equals the threshold
    """
    agrees("decision", [([1, 1, 1, 0], WEIGHTS, 0), ([0, 1, 0, 0], WEIGHTS, 2)])


def test_tonight(student):
    """
    fr: Le score de ce soir
    en: Tonight's score
    """
    expect(student.score([1, 1, 1, 0], student.poids), 1)
