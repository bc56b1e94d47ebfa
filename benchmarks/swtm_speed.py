"""The time of one EM iteration of bi-SWTM, with 100 topics, on all ServeNet descriptions."""

import os
from concurrent.futures import ThreadPoolExecutor

from common import median_ms, parser
from search_data import servenet

from apiloom.engine.corpus import analyse
from apiloom.engine.topics.sentences import Sentences
from apiloom.engine.topics.training import RECIPES, iterate, start

ITERATIONS = 5


def main() -> None:
    data = parser(__doc__).parse_args().data
    numbers: dict[str, int] = {}
    documents = analyse([s.description for part in ("train", "test") for s in servenet(data, part)], numbers)
    model = start(documents, len(numbers), 100, 1, RECIPES["default"], seed=0)
    sentences = Sentences.of(documents, model.rows)
    print(f"{len(sentences):,} sentences, {int(sentences.counts.sum()):,} tokens, {len(model.phi):,} words")
    for _ in range(ITERATIONS):
        model, _ = iterate(model, sentences, learn_beta=False)
    for threads in sorted({1, os.cpu_count() or 1}):
        with ThreadPoolExecutor(threads) as pool:
            for name, recipe in RECIPES.items():
                took = median_ms(lambda beta: iterate(model, sentences, beta, pool), [recipe.learn_beta] * ITERATIONS)
                print(f"{name} recipe, {threads} thread(s): {took / 1000:.2f} s")


if __name__ == "__main__":
    main()
