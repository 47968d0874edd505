def test_both_signs(agrees, rng):
    """
    fr: L'escalier d'un score positif, puis d'un score négatif
    en: The step of a positive score, then of a negative one
    """
    agrees("escalier", [0.5, -0.5, 3, -2, 1e-9, -1e-9, rng.choice([-1, 1]) * rng.randint(4, 99)])


def test_zero(agrees):
    """
    fr: L'escalier quand le score vaut exactement 0
    en: The step when the score is exactly 0
    """
    agrees("escalier", [0])


def test_bias_changes_the_answer(agrees):
    """
    fr: La réponse d'un même perceptron, sans biais puis avec un biais
    en: The answer of one perceptron, without a bias and then with one
    """
    agrees("perceptron", [([1, 0], [0.5, -1], b) for b in (0, -1, -0.5, -0.500001)])


def test_other_perceptrons(agrees, rng):
    """
    fr: La réponse d'autres perceptrons
    en: The answer of other perceptrons
    """

    def numbers(count):
        return [rng.randint(-4, 4) for _ in range(count)]

    simple = [([0, 1], [0.5, -1], 0), ([0, 1], [0.5, -1], 2), ([-1], [2], 1), ([-1], [-2], -2)]
    agrees("perceptron", simple + [(numbers(n), numbers(n), *numbers(1)) for n in (2, 3, 5)])
    # Two wrong blanks can make up for each other, so the earlier one is asked too.
    agrees("escalier", [0.5, 0, -0.5])


def test_bias_for_a_threshold(agrees, rng):
    """
    fr: Le biais qui remplace un seuil
    en: The bias that stands for a threshold
    """
    agrees("biais_pour", [3, 1, 0, -2, rng.uniform(-5, 5)])
