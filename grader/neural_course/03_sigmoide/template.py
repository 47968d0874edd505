# 03 · La sigmoïde
# Elle ramène n'importe quel nombre entre 0 et 1 : plus z est grand, plus elle est
# proche de 1. Remplace ___ : sigmoide(1.707) doit valoir environ 0.8464.
#
# 03 · The sigmoid
# It brings any number between 0 and 1: the larger z is, the closer it gets to 1.
# Replace ___: sigmoide(1.707) should be about 0.8464.

import math


def sigmoide(z):
    return 1 / (1 + math.exp(___))


print("sigmoide(1.707) =", round(sigmoide(1.707), 4))
