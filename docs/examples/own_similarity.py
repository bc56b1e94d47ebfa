import numpy as np

from apiloom.app import Registry


class SimilarLength:
    """Systems whose descriptions are about as long as the requirement."""

    def __init__(self, ingredients):
        self.lengths = np.array([len(system.description) + 1 for system in ingredients.snapshot.systems])

    def scores(self, requirement, systems):
        lengths, asked = self.lengths[systems], len(requirement.text) + 1
        return np.minimum(lengths, asked) / np.maximum(lengths, asked)


with Registry() as registry:
    report = registry.evaluate({"length": SimilarLength}, methods=["isrec"], splits=1)
    answer = registry.experiment({"length": SimilarLength}).recommend("Charge a card and text the receipt")
    print(report["weights"], report["results"], answer["results"][0]["name"], sep="\n")
