from itertools import product

AND, OR, NAND, XOR = [0, 0, 0, 1], [0, 1, 1, 1], [1, 1, 1, 0], [0, 1, 1, 0]
ONLY_FIRST = [0, 0, 1, 0]


def test_simple_tables(agrees):
    """
    fr: La table de vérité de quelques perceptrons
    en: The truth table of a few perceptrons
    """
    agrees(
        "table",
        [(1, 1, -1.5), (1, 1, -0.5), (3, -3, -2), (-1, -1, 1), (0, 2, -2), (1, 1, -1.00001)],
    )


def test_random_tables(agrees, rng):
    """
    fr: La table de vérité de perceptrons tirés au hasard
    en: The truth table of random perceptrons
    """
    agrees("table", [tuple(rng.randint(-4, 4) for _ in range(3)) for _ in range(5)])


def test_search_finds(agrees):
    """
    fr: La recherche garde les bons réglages, et eux seuls
    en: The search keeps the right settings, and only those
    """
    # Each of these has a single setting, so the order of the search is free.
    agrees("chercher", [(OR, [-1, 1]), (AND, [-2, 1]), (ONLY_FIRST, [-1, 1]), (NAND, [-1, 0, 1])])


def test_search_fails_on_xor(agrees):
    """
    fr: La recherche pour le XOR
    en: The search for XOR
    """
    agrees("chercher", [(XOR, [-2, -1, 0, 1, 2])])


def test_a_few_gates(agrees):
    """
    fr: Parmi quelques portes, celles qu'on peut régler avec les valeurs données
    en: Among a few gates, those that can be set with the given values
    """
    gates = [AND, OR, XOR]
    agrees("separables", [([OR, XOR], [-1, 1]), (gates, [-1, 1]), (gates, [-2, -1, 1])])


def test_all_gates(agrees, rng):
    """
    fr: Parmi les 16 portes, celles qu'un perceptron sait réaliser
    en: Among the 16 gates, those that a perceptron can make
    """
    gates = [list(answers) for answers in product([0, 1], repeat=4)]
    agrees("separables", [(gates, [-2, -1, 0, 1, 2]), (rng.sample(gates, 6), [-1, 0, 1])])
