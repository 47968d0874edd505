# 02 · La ReLU
# Cette activation laisse passer les nombres positifs et réduit les autres au silence.
# Remplace ___ : 2.85 doit rester 2.85, et -0.6 doit donner 0.
#
# 02 · ReLU
# This activation lets positive numbers through and silences the others.
# Replace ___: 2.85 should stay 2.85, and -0.6 should give 0.


def relu(z):
    return max(___, z)


print("relu(2.85) =", relu(2.85))
print("relu(-0.6) =", relu(-0.6))
