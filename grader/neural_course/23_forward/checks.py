import numpy as np

from grader.api import expect


def column(*values):
    return np.array([values], dtype=float).T


def small_layer(student, activation):
    layer = student.Layer(2, 2, activation)
    layer.weights = np.array([[1.0, 2.0], [-3.0, 1.0]])
    layer.biases = column(0.5, -1)
    return layer


def test_relu(agrees, rng):
    """
    fr: La ReLU de chaque case d'un tableau
    en: The ReLU of each cell of an array
    """
    drawn = np.array([[rng.uniform(0, 5) * sign for sign in (1, -1, 1)] for _ in range(2)])
    agrees("relu", [column(2, -3, 0.5), column(-0.001, 0), drawn])


def test_raw_sums(student):
    """
    fr: outputs après forward([2, 1]), pour les poids [[1, 2], [-3, 1]] et les biais 0.5 et -1
    en: outputs after forward([2, 1]), for weights [[1, 2], [-3, 1]] and biases 0.5 and -1
    """
    layer = small_layer(student, student.sigmoid)
    layer.forward([2, 1])
    expect(layer.outputs, column(4.5, -6))


def test_activations(student, agrees, rng):
    """
    fr: Ce que rend forward, pour les poids [[1, 2], [-3, 1]] et les biais 0.5 et -1
    en: What forward returns, for weights [[1, 2], [-3, 1]] and biases 0.5 and -1
    """
    layer = small_layer(student, student.sigmoid)
    expect(layer.forward([2, 1]), column(0.989013, 0.002473), tolerance=1e-6)
    expect(layer.forward(column(0, 0)), column(0.622459, 0.268941), tolerance=1e-6)
    agrees("forward", [[rng.uniform(-1, 1), rng.uniform(-1, 1)]], on=layer)


def test_own_activation(student, remote):
    """
    fr: Chaque couche applique sa propre activation (les sommes brutes valent ici 4.5 et -6)
    en: Each layer applies its own activation (here the raw sums are 4.5 and -6)
    """
    expect(small_layer(student, remote("lambda z: 2 * z")).forward([2, 1]), column(9, -12))


def test_lone_input(student, rng):
    """
    fr: Sans biais, si une entrée vaut 1 et les autres 0, outputs est la colonne de ses poids
    en: With no biases, if one input is 1 and the rest 0, outputs is the column of its weights
    """
    weights = np.array([[round(rng.uniform(-1, 1), 2) for _ in range(5)] for _ in range(3)])
    layer = student.Layer(5, 3, student.sigmoid)
    layer.weights, layer.biases = weights.copy(), column(0, 0, 0)
    layer.forward([0, 0, 0, 1, 0])
    expect(layer.outputs, weights[:, [3]])


def test_patient(student):
    """
    fr: Les activations, les sommes brutes et les entrées de la couche du patient
    en: The activations, raw sums and inputs of the patient's layer
    """
    expect(student.h, column(2.85, 0, 1.07))
    expect(student.layer.outputs, column(2.85, -0.6, 1.07))
    expect(student.layer.inputs, column(1.5, 2.0, -1.8, 0.3))
