import numpy as np

from grader.api import expect


def test_stretch(agrees, rng):
    """
    fr: stretch étale entre -1 et 1 des nombres pris entre 0 et 1
    en: stretch spreads numbers taken between 0 and 1 from -1 to 1
    """
    drawn = np.array([[rng.random()] for _ in range(4)])
    agrees("stretch", [np.array([0, 0.5, 1]), np.array([0.25, 0.75]), drawn])


def test_course_weights(student):
    """
    fr: Avec la graine 1, une colonne de trois poids : ceux du cours
    en: With seed 1, a column of three weights: those of the course
    """
    weights = np.array([[-0.16595599], [0.44064899], [-0.99977125]])
    expect(student.random_weights(3, seed=1), weights)


def test_other_sizes(agrees):
    """
    fr: Il y a un poids par entrée, quel que soit le nombre d'entrées
    en: There is one weight for each input, however many inputs there are
    """
    agrees("random_weights", [(2, 1), (1, 1), (5, 1)])


def test_other_seeds(agrees, rng):
    """
    fr: Chaque graine donne ses propres poids, toujours les mêmes
    en: Each seed gives its own weights, the same every time
    """
    agrees("random_weights", [(3, 2), (3, 2), (3, 0), (4, rng.randint(5, 999))])
