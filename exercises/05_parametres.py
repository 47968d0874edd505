# 05 · Compter les paramètres
# Un neurone a un poids par entrée, plus un biais. Le réseau du patient a 4 mesures,
# une couche de 3 neurones, puis 1 neurone de sortie. Remplace les deux ___.
#
# 05 · Counting parameters
# A neuron has one weight for each input, plus one bias. The patient's network has 4
# measurements, a layer of 3 neurons, then 1 output neuron. Replace the two ___.


def parametres(entrees, neurones):
    # poids + biais / weights + biases
    return entrees * neurones + ___


total = parametres(4, 3) + parametres(___, 1)
print("total =", total)
