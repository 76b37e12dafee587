"""The CRFsuite baseline, on the very features that the tagger's own layers compute."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pycrfsuite
import tensorflow as tf

from benchmarks.peers import Items, train_crfsuite
from configs.tagger import TaggerConfig
from corpora.segments import Corpus
from corpora.tagging import word_metrics
from models.tagger import word_features
from models.text.hashing import template_keys
from models.text.words import Words
from trainers.tagger.per_word import PerWord
from trainers.tagger.tables import Tables

PAPER = word_features.PAPER_FEATURES
RICH = (
    *PAPER,
    "word-1 word",
    "word word+1",
    "word-1 word word+1",
    "word source",
    "word source source+1",
    "word source-1 source",
    "word-1 word source",
    "word word+1 source",
    "class-1 word",
    "word class+1",
    "class-1 class",
    "class class+1",
    "class-1 class class+1",
    "class source_class",
    "prefix",
    "suffix",
    "short_suffix short_suffix+1",
    "shape",
    "jump",
    "jump class",
    "copied",
)
# The L2 strengths to choose from on dev. Viterbi decoding does best with little or none.
PENALTIES = (1.0, 10.0)
ALL_PENALTIES = (None, 0.1, *PENALTIES)


def scores(
    corpora: Sequence[Corpus],
    templates: Sequence[str],
    metric: str,
    seed: int = 0,
    penalties: Sequence[float | None] = PENALTIES,
) -> dict[str, list[dict[str, float]]]:
    """Trains on the first corpus, tunes on the second, and scores all but the first, "plain" and "tuned".

    Plain is Viterbi decoding, and tuned is a threshold on the marginal probability of BAD.
    """
    training, *others = _items(corpora, templates, seed)
    golds = [corpus.gold_tags for corpus in corpora[1:]]
    candidates: dict[str, list[list[dict[str, float]]]] = {"plain": [], "tuned": []}
    for penalty in penalties:
        with tempfile.TemporaryDirectory() as folder:
            labelled = zip(training, (segment.tags or b"" for segment in corpora[0].segments), strict=True)
            tagger = train_crfsuite(labelled, Path(folder, "crf"), penalty)
            decoded = [_decode(tagger, sequences) for sequences in others]
        candidates["plain"].append(
            [word_metrics.tag_scores(g, tags) for g, (tags, _) in zip(golds, decoded, strict=True)]
        )
        for threshold in np.linspace(0.05, 0.9, 86):
            tuned = [
                word_metrics.tag_scores(g, p > threshold) for g, (_, p) in zip(golds, decoded, strict=True)
            ]
            candidates["tuned"].append(tuned)
    return {name: max(found, key=lambda result: result[0][metric]) for name, found in candidates.items()}


def _decode(tagger: pycrfsuite.Tagger, sequences: Sequence[Items]) -> tuple[np.ndarray, np.ndarray]:
    tags, marginals = [], []
    for items in sequences:
        tags += tagger.tag(items)
        marginals += [tagger.marginal("BAD", i) for i in range(len(items))]
    return np.array(tags) == "BAD", np.array(marginals)


def _items(corpora: Sequence[Corpus], templates: Sequence[str], seed: int) -> list[list[Items]]:
    tables = Tables(corpora[0], TaggerConfig(seed=seed, encoder="none"))

    def keys(source: Words, words: Words) -> dict[str, tf.Tensor]:
        observed = word_features.observe(tables.layers, source, words)
        position = observed.alignment.of(source.position)
        jump = tf.clip_by_value(position - words.shifted(position, -1, -1), -4, 4)
        extra = {"jump": tf.cast(jump, tf.int64), "copied": tf.cast(observed.alignment.copied, tf.int64)}
        return {"keys": template_keys(word_features.columns(observed) | extra, templates)}

    found = [tables.out_of_fold(keys), *(PerWord(keys, corpus.tokenized)(corpus) for corpus in corpora[1:])]
    return [
        [
            [list(map(hex, word)) for word in part.tolist()]
            for part in np.split(f["keys"], np.cumsum(c.word_counts)[:-1])
        ]
        for f, c in zip(found, corpora, strict=True)
    ]
