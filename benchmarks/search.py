"""The quality of search and classification on ServeNet's split, and of finding known services on ProgrammableWeb."""

from collections.abc import Sequence
from functools import cache

import bm25s
from common import parser
from search_data import BENCH, programmableweb, servenet, snapshot_of

from apiloom.cli.output import print_table
from apiloom.engine.arrays import top_k
from apiloom.engine.corpus import record_text
from apiloom.engine.evaluation import mean_rows
from apiloom.engine.model import Model
from apiloom.engine.options import Options
from apiloom.engine.search import evaluation
from apiloom.engine.search.evaluation import DEPTH, Finder
from apiloom.engine.search.methods import METHODS
from apiloom.engine.topics.evaluation import collapse
from apiloom.registry.records import Service

SENTENCE_DRAWS = 3


def bm25s_finder(services: Sequence[Service]) -> Finder:
    retriever = bm25s.BM25()
    retriever.index(bm25s.tokenize(list(map(record_text, services)), show_progress=False), show_progress=False)

    def find(query: str) -> list[int]:
        words = bm25s.tokenize(query, return_ids=False, show_progress=False)[0]
        return top_k(retriever.get_scores(words), DEPTH, 0.0).tolist() if words else []

    return find


def encoder_finder(model: Model) -> Finder:
    vectors = model.sentence_vectors
    return lambda query: top_k(vectors.services.dot(vectors.encode(query)), DEPTH).tolist()


def on_servenet(train: list[Service], test: list[Service]) -> None:
    model = evaluation.train_for_search(snapshot_of(train), Options(), BENCH)
    finders = {name: evaluation.finder(model, method) for name, method in METHODS.items()}
    finders |= {"bm25s": bm25s_finder(train), "MiniLM": encoder_finder(model)}
    finders = {name: cache(find) for name, find in finders.items()}  # The draws share their paragraphs.
    rows = [row for seed in range(SENTENCE_DRAWS) for row in evaluation.score_search(finders, train, test, seed)]
    print_table(mean_rows(rows))
    for method in ("best", "swtm"):
        drawn = [row["P@1"] for row in rows if (row["query"], row["method"]) == ("sentence", method)]
        print(f"Sentence P@1 of {method} in each draw: {drawn}")
    print_table(evaluation.score_classifier(model, test))
    print_table([collapse(model.parameters.topics, model.corpus.services)])


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--only", choices=["servenet", "programmableweb"])
    chosen = arguments.parse_args()
    if chosen.only != "programmableweb":
        on_servenet(servenet(chosen.data, "train"), servenet(chosen.data, "test"))
    if chosen.only != "servenet":
        snapshot = programmableweb(chosen.data)
        model = evaluation.train_for_search(snapshot, Options(), BENCH)
        finders = {"best": evaluation.finder(model, METHODS["best"]), "bm25s": bm25s_finder(snapshot.services)}
        print_table(evaluation.score_known_items(finders, snapshot.services, seed=0))


if __name__ == "__main__":
    main()
