CASES = [(1, 0), (0, 1), (1, 1), (0, 0)]
WEIGHTS, INPUTS = [2, 2, 2], [1, 0, -1]

# Two wrong blanks can make up for each other, so a check of each correction asks `erreur` too.


def test_error(agrees):
    """
    fr: L'erreur, dans les quatre cas de d et de s
    en: The error, in the four cases of d and s
    """
    agrees("erreur", CASES)


def test_should_have_fired(agrees):
    """
    fr: Les poids quand le perceptron aurait dû s'activer
    en: The weights when the perceptron should have fired
    """
    agrees("corriger_poids", [(WEIGHTS, INPUTS, 1, 0, 0.5)])


def test_should_have_stayed_silent(agrees):
    """
    fr: Les poids quand le perceptron aurait dû rester muet
    en: The weights when the perceptron should have stayed silent
    """
    agrees("corriger_poids", [(WEIGHTS, INPUTS, 0, 1, 0.5)])


def test_right_answers(agrees):
    """
    fr: Les poids quand le perceptron a bien répondu
    en: The weights when the perceptron answered correctly
    """
    agrees("corriger_poids", [(WEIGHTS, INPUTS, d, d, 0.5) for d in (1, 0)])


def test_any_weights(agrees, rng):
    """
    fr: Les poids, quels que soient les entrées et le pas
    en: The weights, for any inputs and step size
    """

    def numbers(count):
        return [round(rng.uniform(-3, 3), 1) for _ in range(count)]

    drawn = [(numbers(n), numbers(n), d, s, 0.3) for n, (d, s) in enumerate(CASES, 2)]
    unrounded = ([rng.random()], [rng.random()], 1, 0, rng.random())
    agrees("corriger_poids", [([1, -1], [3, 2], 1, 0, 0.1), *drawn, unrounded])
    agrees("erreur", CASES)


def test_old_weights_are_kept(agrees):
    """
    fr: Les nouveaux poids forment une nouvelle liste : w et e ne changent pas
    en: The new weights make a new list: w and e do not change
    """
    agrees("corriger_poids", [(WEIGHTS, INPUTS, 1, 0, 0.5)], arguments=True)


def test_bias(agrees, rng):
    """
    fr: Le biais, dans les quatre cas de d et de s
    en: The bias, in the four cases of d and s
    """
    settings = [(-1, 0.5), (2, 0.1), (rng.uniform(1, 3), rng.random())]
    agrees("corriger_biais", [(b, d, s, k) for b, k in settings for d, s in CASES])
    agrees("erreur", CASES)
