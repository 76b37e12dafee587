"""Runs the model's own feature functions over a whole corpus, and gathers a row for each word."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
import tensorflow as tf

from corpora.segments import Corpus
from models.text.words import Words, split_words

BATCH_SEGMENTS = 512

Arrays = dict[str, np.ndarray]
WordFunction = Callable[[Words, Words], Mapping[str, tf.Tensor]]
"""Takes the words of sources and of translations, and returns tensors with a row per translated word."""


class PerWord:
    """A `WordFunction`, traced once. Its results also hold each word's `segment`."""

    def __init__(self, function: WordFunction, tokenized: bool) -> None:
        @tf.function(input_signature=[tf.TensorSpec([None], tf.string)] * 2, autograph=False)
        def traced(sources: tf.Tensor, translations: tf.Tensor) -> dict[str, tf.Tensor]:
            words = split_words(translations, tokenized)
            return {**function(split_words(sources, tokenized), words), "segment": words.row}

        self._traced = traced

    def batches(self, corpus: Corpus, rows: np.ndarray) -> Iterator[Arrays]:
        for start in range(0, len(rows), BATCH_SEGMENTS):
            batch = rows[start : start + BATCH_SEGMENTS]
            segments = [corpus.segments[row] for row in batch]
            texts = [s.source for s in segments], [s.translation for s in segments]
            found = {name: value.numpy() for name, value in self._traced(*map(tf.constant, texts)).items()}
            yield found | {"segment": batch[found["segment"]]}

    def __call__(self, corpus: Corpus) -> Arrays:
        return in_corpus_order(list(self.batches(corpus, np.arange(len(corpus.segments)))))


def in_corpus_order(batches: Sequence[Arrays]) -> Arrays:
    """Joins batches, and empties them as it goes to hold down memory."""
    order = np.argsort(np.concatenate([batch["segment"] for batch in batches]), kind="stable")
    return {name: np.concatenate([batch.pop(name) for batch in batches])[order] for name in list(batches[0])}
