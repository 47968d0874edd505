from copy import deepcopy

from grader.api import expect

LEFT, MIDDLE, RIGHT = ["X.."] * 3, [".X."] * 3, ["..X"] * 3
TOP, BOTTOM = ["XXX", "...", "..."], ["...", "...", "XXX"]
CROSS, DIAGONAL = [".X.", "XXX", ".X."], ["X..", ".X.", "..X"]


def random_image(rng):
    return ["".join(rng.choices("XX.", k=3)) for _ in range(3)]


def test_retina(agrees, rng):
    """
    fr: La rétine transforme une image en neuf nombres
    en: The retina turns an image into nine numbers
    """
    agrees("retine", [TOP, LEFT, DIAGONAL, random_image(rng)])


def test_cells_on_in_a_field(agrees):
    """
    fr: Le nombre de cellules allumées dans un champ
    en: The number of cells that are on in a field
    """
    cells = [1, 1, 0, 1, 0, 0, 1, 0, 1]
    fields = [[0, 1, 2], [0, 3, 6], [2, 5, 8], [1, 4, 7], [2, 4, 7]]
    agrees("allumees", [(cells, field) for field in fields])


def test_other_fields(agrees, rng):
    """
    fr: Le nombre de cellules allumées dans un champ d'une autre taille
    en: The number of cells that are on in a field of another size
    """
    cells = [0, 1, 1, 0, 1, 1, 0, 0, 1]
    fields = [[4, 5], [5, 6], [1, 2, 4, 5], [1, 2, 4, 7], [8], rng.sample(range(9), 2)]
    agrees("allumees", [(cells, field) for field in fields])


def test_recognition(agrees, rng):
    """
    fr: De l'image à la décision, avec des poids déjà réglés
    en: From the image to the decision, with weights that are already set
    """
    images = [LEFT, TOP, RIGHT, BOTTOM, CROSS, DIAGONAL, random_image(rng)]
    settings = [([3, 3, 3, 0, 0, 0], -1), ([-1, -1, -1, 2, 2, 2], -2)]
    agrees("reconnaitre", [(image, w, b) for w, b in settings for image in images])


def test_first_corrections(agrees, rng):
    """
    fr: Les poids et le biais après une seule époque
    en: The weights and the bias after a single epoch
    """
    examples = [(TOP, 0), (LEFT, 1), (BOTTOM, 0)]
    # The step is exact in binary: with a score of 0, rounding would change the answer.
    drawn = ([(random_image(rng), d) for d in (0, 1, 0)], rng.randrange(1, 256, 2) / 256, 1)
    agrees("entrainer", [(examples[:1], 1, 1), (examples[:2], 1, 1), (examples, 0.5, 1), drawn])


def test_learns_a_shape(student):
    """
    fr: Une fois entraîné, le perceptron distingue les barres verticales des autres images
    en: Once trained, the perceptron tells vertical bars from other images
    """
    examples = [(LEFT, 1), (TOP, 0), (MIDDLE, 1), (DIAGONAL, 0), (RIGHT, 1), (BOTTOM, 0)]
    w, b = student.entrainer(deepcopy(examples), 1, 10)
    for image, wanted in [*examples, (["X.X", "X..", "XX."], 1), (["XXX", "..X", "X.."], 0)]:
        expect(student.reconnaitre(list(image), deepcopy(w), b), wanted)
