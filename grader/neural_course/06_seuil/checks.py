def test_both_signs(agrees):
    """
    fr: Le seuil d'un nombre positif, puis d'un nombre négatif
    en: The threshold of a positive number, then of a negative one
    """
    agrees("seuil", [2.85, -0.6, 40, -3])


def test_zero(agrees):
    """
    fr: Le seuil quand z vaut exactement 0
    en: The threshold when z is exactly 0
    """
    agrees("seuil", [0])


def test_near_zero(agrees, rng):
    """
    fr: Le seuil de nombres proches de 0
    en: The threshold of numbers close to 0
    """
    agrees("seuil", [1, 0.7, 0.2, -0.2, 1e-9, -1e-9, round(rng.uniform(-1, 1), 3)])


def test_neuron(agrees, rng):
    """
    fr: Un neurone à seuil répond par oui ou par non
    en: A threshold neuron answers yes or no
    """

    def numbers(count):
        return [rng.randint(-5, 5) for _ in range(count)]

    simple = [([2], [3], -1), ([2], [-3], 1), ([1, 2], [2, -1], 0), ([1], [1], -0.999999)]
    agrees("neurone", simple + [(numbers(n), numbers(n), *numbers(1)) for n in (2, 3, 4)])
    # Two wrong blanks can make up for each other, so the earlier one is asked too.
    agrees("seuil", [0.2, 0, -0.2])
