import numpy as np

# Two wrong blanks can make up for each other, so each check ends with the earlier functions.


def column(*numbers):
    return np.array(numbers, dtype=float).reshape(-1, 1)


def draw(rng, size):
    return column(*(rng.random() for _ in range(size)))


def test_squared_gaps(agrees, rng):
    """
    fr: Chaque sortie a son écart au carré
    en: Each output has its own squared gap
    """
    simple = [(column(1, 0), column(0.5, 0.2)), (column(1), column(0.9)), (column(1), column(1))]
    agrees("ecarts_carres", [*simple, (draw(rng, 4), draw(rng, 4))])


def test_one_example(agrees, rng):
    """
    fr: L'erreur sur un exemple, quel que soit le nombre de sorties
    en: The error on one example, whatever the number of outputs
    """
    simple = [
        (column(1, 0, 0), column(0.5, 0.2, 0.1)),
        (column(1), column(0)),
        (column(0, 1), column(0.5, 0.5)),
        (column(0, 1), column(0, 1)),
    ]
    agrees("erreur_exemple", [*simple, (draw(rng, 5), draw(rng, 5))])
    agrees("ecarts_carres", simple[:1])


def test_all_examples(agrees, rng):
    """
    fr: L'erreur totale tient compte de tous les exemples
    en: The total error takes in every example
    """
    two = ([column(1), column(0)], [column(0), column(0.5)])
    three = ([column(1, 0)] * 3, [column(0.5, 0.2), column(0.9, 0.3), column(0.6, 0)])
    drawn = tuple([draw(rng, 3) for _ in range(5)] for _ in range(2))
    agrees("erreur_totale", [two, three, drawn])
    for earlier in ("erreur_exemple", "ecarts_carres"):
        agrees(earlier, [(column(1, 0), column(0.5, 0.2))])
