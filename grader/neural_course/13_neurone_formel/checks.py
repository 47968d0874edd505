def test_total_input(agrees):
    """
    fr: L'entrée totale de petits neurones
    en: The total input of small neurons
    """
    agrees("h", [([1, 2], [3, 4]), ([2], [3]), ([1, 0, 2], [0.5, -1, 0.5])])


def test_any_number_of_inputs(agrees, rng):
    """
    fr: L'entrée totale, quel que soit le nombre d'entrées
    en: The total input, for any number of inputs
    """

    def numbers(low, count):
        return [round(rng.uniform(low, 3), 1) for _ in range(count)]

    unrounded = ([rng.random()], [rng.random()])
    agrees("h", [*((numbers(0.5, n), numbers(-3, n)) for n in (2, 4, 7)), unrounded])


def test_threshold_neuron(agrees, student):
    """
    fr: E, A et S pour un neurone à escalier, dont la sortie est l'état
    en: E, A and S for a step neuron, whose output is its state
    """
    functions = (student.escalier, student.identite)
    agrees("neurone_formel", [([1, 2], w, *functions) for w in ([3, 4], [1, -2], [2, -1])])


def test_sigmoid_neuron(agrees, student):
    """
    fr: E, A et S pour un neurone à sigmoïde, qui répond en pourcentage
    en: E, A and S for a sigmoid neuron that answers with a percentage
    """
    functions = (student.sigmoide, student.pourcentage)
    cases = [([1, 0, 2], [0.5, -1, 0.5]), ([2], [-1])]
    agrees("neurone_formel", [(e, w, *functions) for e, w in cases])


def test_other_functions(agrees, remote, rng):
    """
    fr: E, A et S avec des fonctions f et g qui ne sont pas dans le fichier
    en: E, A and S with functions f and g that are not in the file
    """
    functions = (remote("lambda x: 2 * x"), remote("lambda x: x + 100"))
    agrees("neurone_formel", [([1, 2], [3, w], *functions) for w in (4, rng.random())])
    # Two wrong blanks can make up for each other, so the earlier one is asked too.
    agrees("h", [([1, 2], [3, 4])])
