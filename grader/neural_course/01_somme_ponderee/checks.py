from grader.api import expect


def test_small_neurons(agrees):
    """
    fr: La somme pondérée de petits neurones
    en: The weighted sum of small neurons
    """
    agrees(
        "somme_ponderee",
        [([1, 2], [3, 4], 5), ([1, 1], [2, 3], 0), ([2], [3], 1), ([0, 0], [1, 2], -2)],
    )


def test_random_neurons(agrees, rng):
    """
    fr: La somme pondérée, quel que soit le nombre de mesures
    en: The weighted sum, for any number of measurements
    """

    def neuron(count, decimals):
        b, *numbers = (round(rng.uniform(-3, 3), decimals) for _ in range(2 * count + 1))
        return numbers[:count], numbers[count:], b

    agrees("somme_ponderee", [neuron(2, 1), neuron(4, 2), neuron(7, 2), neuron(3, 9)])


def test_patient(student):
    """
    fr: Pour le patient, z vaut 2.85
    en: For the patient, z is 2.85
    """
    expect(student.z, 2.85)


def test_z_is_computed(rerun):
    """
    fr: z est calculé : si x devient [1, 0, 0, 0], z change aussi
    en: z is computed: if x becomes [1, 0, 0, 0], z changes too
    """
    expect(rerun(x=[1, 0, 0, 0]).z, -0.2)
