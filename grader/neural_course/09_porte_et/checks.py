from grader.api import expect

# No check reads the weights: any that work pass, and a mistake is known by its truth table.


def test_no_input_on(student):
    """
    fr: La porte ET quand les deux entrées valent 0
    en: The AND gate when both inputs are 0
    """
    expect(student.porte_et(0, 0), 0)


def test_one_input_on(agrees):
    """
    fr: La porte ET quand une seule entrée vaut 1
    en: The AND gate when only one input is 1
    """
    agrees("porte_et", [(0, 1), (1, 0)])


def test_both_inputs_on(student):
    """
    fr: La porte ET quand les deux entrées valent 1
    en: The AND gate when both inputs are 1
    """
    expect(student.porte_et(1, 1), 1)


def test_gate_is_a_perceptron(rerun):
    """
    fr: La porte est un perceptron : si w1, w2 et b changent, ses réponses changent aussi
    en: The gate is a perceptron: if w1, w2 and b change, so do its answers
    """
    gate = rerun(w1=-1, w2=-1, b=0.5).porte_et
    expect(gate(0, 0), 1)
    expect(gate(1, 1), 0)
