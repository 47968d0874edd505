from grader.api import expect

# Inputs stay above -709, where the expected answer overflows.


def test_simple_numbers(agrees):
    """
    fr: La sigmoïde de quelques nombres simples
    en: The sigmoid of a few simple numbers
    """
    agrees("sigmoide", [2, 1, -1, -2])


def test_middle(student):
    """
    fr: En 0, la sigmoïde est à mi-hauteur
    en: At 0, the sigmoid is halfway up
    """
    expect(student.sigmoide(0), 0.5)


def test_patient(student):
    """
    fr: La probabilité du patient
    en: The patient's probability
    """
    expect(student.sigmoide(1.707), 0.8464, tolerance=1e-4)


def test_far_from_zero(agrees):
    """
    fr: Loin de 0, la sigmoïde s'approche de 0 ou de 1
    en: Far from 0, the sigmoid nears 0 or 1
    """
    agrees("sigmoide", [10, -10, 50, -50])


def test_random_numbers(agrees, rng):
    """
    fr: La sigmoïde de nombres tirés au hasard
    en: The sigmoid of random numbers
    """
    drawn = [round(rng.uniform(-6, 6), 2) for _ in range(6)]
    agrees("sigmoide", [*drawn, rng.uniform(0, 2), rng.uniform(-2, 0)])
