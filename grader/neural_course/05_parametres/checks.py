from grader.api import expect


def test_small_layers(agrees):
    """
    fr: Le nombre de paramètres d'une couche
    en: The number of parameters in a layer
    """
    agrees("parametres", [(4, 3), (3, 1), (1, 1), (2, 5)])


def test_random_layers(agrees, rng):
    """
    fr: Le nombre de paramètres de grandes couches
    en: The number of parameters in large layers
    """
    agrees("parametres", [(rng.randint(5, 800), rng.randint(2, 300)) for _ in range(5)])


def test_total(student):
    """
    fr: Le total pour le réseau du patient
    en: The total for the patient's network
    """
    expect(student.total, 19)


def test_total_is_computed(rerun, remote):
    """
    fr: total est calculé avec parametres : si elle ne comptait que les poids, il changerait
    en: total is computed with parametres: if that counted only weights, it would change
    """
    weights_only = remote("lambda *sizes, **named: math.prod([*sizes, *named.values()])")
    expect(rerun(parametres=weights_only).total, 15)
