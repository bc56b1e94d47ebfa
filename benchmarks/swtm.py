"""The experiments of the bi-SWTM paper (section 5) on ProgrammableWeb's service descriptions.

Every model learns from the same four fifths, without labels, and is tested on the other fifth.
"""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import swtm_plots as plots
from common import parser
from gensim.models import FastText, Word2Vec
from search_data import programmableweb
from sklearn.metrics import f1_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from swtm_models import Representation, Swtm, doc2vec, lda, word_mean

from apiloom.cli.common import show_progress
from apiloom.cli.output import print_table
from apiloom.engine import text
from apiloom.engine.corpus import Documents, Vocabulary, analyse
from apiloom.engine.topics import evaluation
from apiloom.engine.topics.sentences import each_sentence
from apiloom.engine.topics.training import RECIPES, learn_topics
from apiloom.registry.records import Service

SHORTEST = 5
CATEGORY_COUNTS = (20, 30, 40, 50)
MAIN_COUNT = 30
LENGTHS = {"20-29": (20, 30), "30-39": (30, 40), "40-49": (40, 50), "50+": (50, np.inf)}
QUERIES = {"word": 100, "phrase": 200, "sentence": 700, "paragraph": 700}
POOLED = ("word", "phrase", "sentence")
PICTURED = ("bitcoin", "sms", "route planning", "credit card checkout", "share photos with friends and followers")


@dataclass
class Data:
    vocabulary: Vocabulary
    paragraphs: Documents
    tags: Documents
    """A service's other categories, without any word of its primary one."""
    chosen: np.ndarray
    """One random sentence of each description."""
    labels: np.ndarray
    is_test: np.ndarray

    @classmethod
    def of(cls, services: list[Service]) -> "Data":
        services = [s for s in services if s.categories and len(text.words(text.plain(s.description))) >= SHORTEST]
        numbers: dict[str, int] = {}
        paragraphs = analyse([service.description for service in services], numbers)
        tags = analyse([", ".join(_tags(service)) for service in services], numbers)
        random = np.random.default_rng(0)
        chosen = random.integers(paragraphs.document_starts[:-1], paragraphs.document_starts[1:])
        labels = np.array([service.categories[0] for service in services])
        return cls(Vocabulary(list(numbers)), paragraphs, tags, chosen, labels, random.random(len(services)) < 0.2)

    def in_largest(self, count: int) -> np.ndarray:
        return np.isin(self.labels, [name for name, _ in Counter(self.labels).most_common(count)])


def _tags(service: Service) -> list[str]:
    label = set(text.words(service.categories[0]))
    return [tag for tag in service.categories[1:] if label.isdisjoint(text.words(tag))]


def train_models(data: Data, images: Path) -> dict[str, Representation]:
    """Also reports the perplexities, which need the topic models themselves."""
    training, test = (data.paragraphs.take(np.flatnonzero(data.is_test == wanted)) for wanted in (False, True))
    show_progress("Learning topics")
    default, paper = (learn_topics(training, data.vocabulary, 100, recipe=recipe) for recipe in RECIPES.values())
    plain_lda = evaluation.lda_like(default, training, seed=0)
    predictors = {
        "bi-SWTM": evaluation.swtm_predictor(default),
        "bi-SWTM, paper": evaluation.swtm_predictor(paper),
        "LDA": evaluation.lda_predictor(plain_lda),
        "word frequencies": evaluation.unigram_predictor(default, training),
    }
    rows = [{"model": name, **evaluation.perplexities(by, default, test, 0)} for name, by in predictors.items()]
    print_table(rows)
    plots.perplexity(rows, images / "swtm-perplexity.png")
    print_table([{"recipe": r, **evaluation.collapse(m, test)} for r, m in zip(RECIPES, (default, paper), strict=True)])
    show_progress("Learning word2vec, fastText and doc2vec")
    return {
        "bi-SWTM": Swtm(default),
        "bi-SWTM, paper": Swtm(paper),
        "LDA": lda(plain_lda),
        "word2vec": word_mean(Word2Vec, training, data.vocabulary),
        "fastText": word_mean(FastText, training, data.vocabulary),
        "doc2vec": doc2vec(training, data.vocabulary),
    }


def rank_categories(data: Data, vectors: np.ndarray, used: np.ndarray) -> np.ndarray:
    """For each used test service, the categories as an SVM with a Gaussian kernel orders them."""
    train = used & ~data.is_test
    # SVC's default kernel, which a matrix product computes several times faster than libsvm does.
    kernel = partial(rbf_kernel, Y=vectors[train], gamma=1 / (vectors.shape[1] * vectors[train].var()))
    svm = SVC(kernel="precomputed").fit(kernel(vectors[train]), data.labels[train])
    return svm.classes_[np.argsort(-svm.decision_function(kernel(vectors[used & data.is_test])), axis=1)]


def accuracies(ranked: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    right = ranked == labels[:, None]
    tops = {f"top-{n}": float(right[:, :n].any(axis=1).mean()) for n in (3, 5)}
    f1 = float(f1_score(labels, ranked[:, 0], average="macro"))
    return {"accuracy": float(right[:, 0].mean()), "macro-F1": f1, **tops}


def classify(data: Data, vectors: dict[str, dict[str, np.ndarray]], images: Path) -> None:
    rows, by_length = [], []
    tasks = [("in context", count) for count in CATEGORY_COUNTS]
    for grain, count in [*tasks, *((grain, MAIN_COUNT) for grain in ("phrase", "sentence", "paragraph"))]:
        show_progress(f"Classifying: {grain}, {count} categories")
        used = data.in_largest(count) & ((np.diff(data.tags.token_starts) > 0) | (grain != "phrase"))
        labels, lengths = (of[used & data.is_test] for of in (data.labels, np.diff(data.paragraphs.token_starts)))
        for model, by_grain in vectors.items():
            ranked = rank_categories(data, by_grain[grain], used)
            rows.append({"text": grain, "categories": count, "model": model, **accuracies(ranked, labels)})
            for name, (least, most) in LENGTHS.items() if grain == "paragraph" else ():
                within = (least <= lengths) & (lengths < most)
                by_length.append({"words": name, "model": model, **accuracies(ranked[within], labels[within])})
    print_table(rows)
    print_table(by_length)
    plots.classification([r for r in rows if r["text"] == "in context"], by_length, images / "swtm-classification.png")


def retrieve(data: Data, vectors: dict[str, dict[str, np.ndarray]], images: Path) -> None:
    """Test services ask and training services answer. A hit has the primary category of the service that asked."""
    indexed, asking = (data.in_largest(max(CATEGORY_COUNTS)) & (data.is_test == wanted) for wanted in (False, True))
    tag_words = np.diff(data.tags.token_starts)
    able = {"word": asking & (tag_words > 0), "phrase": asking & (tag_words > 1)}
    marks: dict[str, dict[str, np.ndarray]] = {}
    for grain, count in QUERIES.items():
        queries = np.random.default_rng(0).permutation(np.flatnonzero(able.get(grain, asking)))[:count]
        marks[grain] = {}
        for model, by_grain in vectors.items():
            order = np.argsort(-by_grain[grain][queries] @ by_grain["paragraph"][indexed].T, axis=1, kind="stable")
            marks[grain][model] = (data.labels[indexed] == data.labels[queries, None])[np.arange(count)[:, None], order]
    marks["pooled"] = {model: np.vstack([marks[grain][model] for grain in POOLED]) for model in vectors}
    rows: list[dict[str, Any]] = [
        {"query": grain, "model": model, **{f"P@{n}": float(right[:, :n].mean()) for n in (1, 10)}}
        for grain, by_model in marks.items()
        for model, right in by_model.items()
    ]
    print_table(rows)
    curves = {grain: {model: _curve(right) for model, right in by_model.items()} for grain, by_model in marks.items()}
    plots.precision_recall(curves, images / "swtm-retrieval.png")


def _curve(right: np.ndarray) -> np.ndarray:
    depths = np.unique(np.geomspace(1, right.shape[1], 60).astype(int))
    found = right.cumsum(axis=1)[:, depths - 1]
    return np.array([(found / right.sum(axis=1, keepdims=True)).mean(axis=0), found.mean(axis=0) / depths])


def represent(data: Data, model: Representation) -> dict[str, np.ndarray]:
    first_tags = Documents.of([[data.tags[row][:1]] for row in range(len(data.tags))], data.tags.digests)
    return {
        "word": model.queries(first_tags),
        "phrase": model.queries(data.tags),
        "sentence": model.queries(each_sentence(data.paragraphs).take(data.chosen)),
        "in context": model.in_context(data.paragraphs, data.chosen),
        "paragraph": model.vectors(data.paragraphs),
    }


def picture(data: Data, model: Representation, paragraphs: np.ndarray, images: Path) -> None:
    shown = np.flatnonzero(data.is_test & data.in_largest(10))
    queries = dict(zip(PICTURED, model.queries(analyse(PICTURED, dict(data.vocabulary.numbers))), strict=True))
    plots.neighbourhoods(paragraphs[shown], data.labels[shown], queries, images / "swtm-tsne.png")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--images", type=Path, default=Path("docs/images"), help="Where the plots are written.")
    chosen = arguments.parse_args()
    data = Data.of(programmableweb(chosen.data).services)
    print(f"{len(data.labels):,} descriptions, of which {data.is_test.sum():,} are for testing.")
    models = train_models(data, chosen.images)
    show_progress("Turning the texts into vectors")
    vectors = {name: represent(data, model) for name, model in models.items()}
    retrieve(data, vectors, chosen.images)
    picture(data, models["bi-SWTM"], vectors["bi-SWTM"]["paragraph"], chosen.images)
    classify(data, vectors, chosen.images)


if __name__ == "__main__":
    main()
