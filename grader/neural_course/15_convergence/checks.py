# Every figure is exact in binary: with a score of 0, rounding would change the answer.


def gate(*answers):
    return list(zip([[0, 0], [0, 1], [1, 0], [1, 1]], answers, strict=True))


AND, OR, XOR = gate(0, 0, 0, 1), gate(0, 1, 1, 1), gate(0, 1, 1, 0)


def test_one_wrong_answer(agrees):
    """
    fr: Une époque d'un seul exemple, où le perceptron se trompe
    en: An epoch of a single example, which the perceptron gets wrong
    """
    cases = [([1, 1], -3, [1, 0], 1), ([1, 1], 2, [0, 1], 0), ([-1, 1], 1, [1, 0], 0)]
    agrees("epoque", [(w, b, [(e, d)], 1) for w, b, e, d in cases])


def test_no_wrong_answer(agrees):
    """
    fr: Une époque où le perceptron connaît déjà toutes les réponses
    en: An epoch in which the perceptron already knows every answer
    """
    agrees("epoque", [([2, 2], -3, AND, 1), ([2, 2], -1, OR, 1)])


def test_whole_epoch(agrees, rng):
    """
    fr: Une époque entière : chaque correction sert dès l'exemple suivant
    en: A whole epoch: each correction counts from the very next example
    """
    drawn = [([rng.randint(-2, 2) for _ in range(3)], rng.randint(0, 1)) for _ in range(4)]
    cases = [([0, 0], 0, AND, 1), ([0, 0], 0, OR, 0.5), ([1, 0, -1], 1, drawn, 0.25)]
    agrees("epoque", [*cases, ([0, 0], 0, OR, 1 / 256)])


def test_and_or(agrees):
    """
    fr: L'entraînement sur OU, puis sur ET, s'arrête dès le sans-faute
    en: Training on OR, then on AND, stops as soon as there is no error
    """
    agrees("entrainer", [(OR, 1, 10), (AND, 1, 10)])


def test_xor(agrees):
    """
    fr: L'entraînement sur XOR va jusqu'à la dernière époque permise
    en: Training on XOR goes on until the last epoch allowed
    """
    agrees("entrainer", [(XOR, 1, 5), (XOR, 1, 12)])


def test_other_examples(agrees, rng):
    """
    fr: L'entraînement avec un autre pas et d'autres exemples
    en: Training with another step size and other examples
    """
    majority = [([0, 0, 1], 0), ([0, 1, 1], 1), ([1, 0, 0], 0), ([1, 1, 0], 1), ([0, 1, 0], 0)]
    agrees(
        "entrainer", [(OR, 0.5, 10), (rng.sample(majority, 5), rng.randrange(1, 512, 2) / 256, 20)]
    )
