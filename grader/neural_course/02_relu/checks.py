def test_negative_numbers(agrees):
    """
    fr: Un nombre négatif est réduit au silence
    en: A negative number is silenced
    """
    agrees("relu", [-2, -0.6, -1e-6, -1000])


def test_positive_numbers(agrees):
    """
    fr: Zéro et les nombres positifs passent tels quels
    en: Zero and positive numbers pass unchanged
    """
    agrees("relu", [2.85, 0.5, 0, 1e-6, 1000])


def test_random_numbers(agrees, rng):
    """
    fr: La ReLU de nombres tirés au hasard
    en: The ReLU of random numbers
    """
    drawn = [round(rng.uniform(-5, 5), 2) for _ in range(7)]
    agrees("relu", [*drawn, rng.uniform(0, 5)])
