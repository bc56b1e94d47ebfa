"""word2vec as iSRec trains it (section 6.1.1): skip-gram, hierarchical softmax, window 5, 80 dimensions."""

import numpy as np

from .arrays import unit_rows
from .corpus import Corpus

DIMENSIONS = 80
WINDOW = 5
EPOCHS = 5
MAX_EPOCHS = 50
ENOUGH_TOKENS = 500_000  # A small registry gets more epochs, until about this many tokens were seen.
MAX_TOKENS = 10_000_000  # A large one gets fewer, down to one.


def learn_word_vectors(corpus: Corpus, seed: int) -> np.ndarray:
    """words x DIMENSIONS, of length one, or zero for a word that no text holds."""
    from gensim.models import Word2Vec

    documents = corpus.services + corpus.systems
    vectors = np.zeros((len(corpus.vocabulary), DIMENSIONS), np.float32)
    present = np.unique(documents.tokens)
    if len(present) < 2:  # A Huffman tree needs two leaves.
        vectors[present, 0] = 1
        return vectors
    words = corpus.vocabulary.words  # gensim would take a number for one of its own row numbers.
    order = np.random.default_rng(seed).permutation(len(documents))
    model = Word2Vec(
        [[words[number] for number in documents[row].tolist()] for row in order],
        sg=1,
        hs=1,
        negative=0,
        window=WINDOW,
        vector_size=DIMENSIONS,
        min_count=1,
        epochs=_epochs(len(documents.tokens)),
        workers=1,  # A second worker would make the result depend on timing.
        seed=seed,
    )
    vectors[corpus.vocabulary.known(model.wv.index_to_key)] = unit_rows(model.wv.vectors)
    return vectors


def _epochs(tokens: int) -> int:
    return max(1, min(max(ENOUGH_TOKENS // tokens, EPOCHS), MAX_EPOCHS, MAX_TOKENS // tokens))
