from grader.api import expect


def test_relu(agrees, rng):
    """
    fr: La ReLU réduit au silence les nombres négatifs, et eux seuls
    en: ReLU silences negative numbers, and only those
    """
    agrees("relu", [-2, 0.5, 0, -0.6, 2.85, -1e-6, rng.uniform(0, 5)])


def test_sigmoid(agrees, rng):
    """
    fr: La sigmoïde de quelques nombres
    en: The sigmoid of a few numbers
    """
    agrees("sigmoide", [2, 0, -1, 1.707, -30, rng.uniform(-2, 2)])


def test_layer(agrees, rng):
    """
    fr: Chaque neurone de la couche a ses poids et son biais
    en: Each neuron of the layer has its own weights and bias
    """

    def numbers(count):
        return [round(rng.uniform(-2, 2), 1) for _ in range(count)]

    simple = [([1, 2], [[1, 0], [0, 1]], [10, 20]), ([1], [[1], [-1], [2]], [3, 0, -1])]
    drawn = [(numbers(n), [numbers(n) for _ in range(m)], numbers(m)) for n, m in [(3, 2), (2, 5)]]
    unrounded = ([rng.random()], [[rng.random()]], [rng.random()])
    agrees("couche", [*simple, *drawn, unrounded])


def test_patient(student):
    """
    fr: Les réponses du réseau pour le patient
    en: The network's answers for the patient
    """
    expect(student.h, [2.85, 0, 1.07])
    expect(student.proba, 0.8464, tolerance=1e-4)


def test_answers_are_computed(rerun):
    """
    fr: h et proba sont calculés : si x devient [0, 0, 0, 0], ils changent aussi
    en: h and proba are computed: if x becomes [0, 0, 0, 0], they change too
    """
    again = rerun(x=[0, 0, 0, 0])
    expect(again.h, [0, 0.5, 0])
    expect(again.proba, 0.2405, tolerance=1e-4)
