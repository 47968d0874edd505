from grader.api import expect

# No check reads the weights: any that work pass, and a mistake is known by its truth table.
# Each check sets a 0 of the table against a 1, so that a gate that never changes earns nothing.


def expect_a_perceptron(rerun):
    """Every check asks this: a gate that ignores its weights says nothing of them."""
    gate = rerun(w1=-1, w2=-1, b=0.5).porte_et
    expect(gate(0, 0), 1)
    expect(gate(1, 1), 0)


def test_gate_is_a_perceptron(rerun):
    """
    fr: La porte est un perceptron : si w1, w2 et b changent, ses réponses changent aussi
    en: The gate is a perceptron: if w1, w2 and b change, so do its answers
    """
    expect_a_perceptron(rerun)


def test_no_input_on(agrees, rerun):
    """
    fr: La porte ET répond 0 pour (0, 0), et 1 pour (1, 1)
    en: The AND gate answers 0 for (0, 0), and 1 for (1, 1)
    """
    agrees("porte_et", [(0, 0), (1, 1)])
    expect_a_perceptron(rerun)


def test_first_input_on(agrees, rerun):
    """
    fr: La porte ET répond 0 pour (1, 0), et 1 pour (1, 1)
    en: The AND gate answers 0 for (1, 0), and 1 for (1, 1)
    """
    agrees("porte_et", [(1, 0), (1, 1)])
    expect_a_perceptron(rerun)


def test_second_input_on(agrees, rerun):
    """
    fr: La porte ET répond 0 pour (0, 1), et 1 pour (1, 1)
    en: The AND gate answers 0 for (0, 1), and 1 for (1, 1)
    """
    agrees("porte_et", [(0, 1), (1, 1)])
    expect_a_perceptron(rerun)
