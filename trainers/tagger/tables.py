"""Learns the tagger's tables from its training corpus, and computes features that do not leak.

A table counted over the training post-edits holds each training segment's own answer. So the corpus is
cut into folds, and a fold's features are computed with that fold's counts taken out of the tables.
"""

import dataclasses
import functools
from collections.abc import Callable

import numpy as np
import pandas as pd
import scipy.sparse
import tensorflow as tf
import tqdm

from configs.tagger import TaggerConfig
from corpora.segments import Corpus, Segment, split_at_spaces
from corpora.splits import shuffled_groups
from models.tagger import alignment, language, word_features
from models.text.hashing import joined
from models.text.table import Table
from models.text.words import Words
from trainers.tagger import counting, ibm1, word_classes
from trainers.tagger.counting import Counts
from trainers.tagger.per_word import Arrays, PerWord, WordFunction, in_corpus_order

_LEAST_LINK = 0.05
_PART = 4096


@dataclasses.dataclass(frozen=True)
class Tally:
    """A table of counts that knows how much of each count came from each fold."""

    table: Table
    total: np.ndarray
    by_fold: scipy.sparse.csr_array

    @classmethod
    def of(cls, keys: np.ndarray, by_fold: scipy.sparse.csr_array, further: Counts | None = None) -> "Tally":
        """`by_fold` is [folds, len(keys) × width]. The `further` counts are of no fold."""
        total = by_fold.sum(axis=0).reshape(-1, further[1].shape[1] if further else 1)
        if further and len(further[0]):
            keys, total = counting.added([(keys, total), further])
            by_fold.resize((by_fold.shape[0], total.size))
        return cls(Table.of(keys, total), total, by_fold)

    def leave_out(self, fold: int | None) -> None:
        own = 0 if fold is None else self.by_fold[[fold]].toarray().reshape(self.total.shape)
        self.table.fill(np.maximum(self.total - own, 0))


class Tables:
    """The tables learned from one labelled corpus, in `layers` by name.

    Args:
        rest: further segments, which only add to the counts of n-grams and edits. They are read in batches.
    """

    def __init__(self, corpus: Corpus, config: TaggerConfig, rest: Corpus | None = None) -> None:
        self._rest = rest or corpus.having([])
        self._corpus, self._fold_count = corpus, config.folds
        self._folds = shuffled_groups(corpus.sources, config.seed) % config.folds
        self._tallies: list[Tally] = []
        self.layers: dict[str, Table] = {}
        good = corpus.having(map(_with_good_translation, corpus.segments))
        sources = corpus.having(map(_source_alone, corpus.segments))
        spelled = PerWord(_running_text, corpus.tokenized)
        for prefix, change, side, marked, marks in (
            ("source_", _source_alone, sources, sources, [segment.source_pos for segment in corpus.segments]),
            (
                "",
                _with_good_translation,
                good,
                corpus,
                [segment.translation_pos for segment in corpus.segments],
            ),
        ):
            text = spelled(side)
            further = self._count_rest(functools.partial(_ngrams, spelled, change), 1)
            self._count(f"{prefix}ngrams", text["ngrams"], self._folds[text["segment"]], further)
            if None in marks:
                classes = word_classes.induce(text["word"], text["first"], config.word_classes, config.seed)
            else:
                text = spelled(marked)
                names = [name for line in marks for name in split_at_spaces(line or "")]
                classes = np.unique(names, return_inverse=True)[1] + 1
            entries = word_classes.lexicon(text["word"], text["ending"], classes, text["letters"])
            self.layers[f"{prefix}lexicon"] = Table.of(*entries)
        self._learn_links(good)
        if config.encoder != "none":
            self._count_edits()

    def out_of_fold(self, function: WordFunction) -> Arrays:
        """Applies `function` to the training corpus, each fold with its own counts left out."""
        runner = PerWord(function, self._corpus.tokenized)
        parts: list[Arrays] = []
        for fold in tqdm.tqdm(np.unique(self._folds), "features", unit="fold", delay=3):
            for tally in self._tallies:
                tally.leave_out(fold)
            parts += runner.batches(self._corpus, np.flatnonzero(self._folds == fold))
        for tally in self._tallies:
            tally.leave_out(None)
        return in_corpus_order(parts)

    def _keep(self, name: str, tally: Tally) -> None:
        self._tallies.append(tally)
        self.layers[name] = tally.table

    def _count_rest(self, keys_of: Callable[[Corpus], np.ndarray], width: int) -> Counts:
        """A `width` of 2 counts OK and BAD words apart."""
        starts = tqdm.trange(0, len(self._rest.segments), _PART, desc="counting", unit="batch", delay=3)
        parts = (self._rest.having(self._rest.segments[start : start + _PART]) for start in starts)
        keyed = ((part, keys_of(part)) for part in parts)
        batches = ((keys, part.gold_tags if width == 2 else np.zeros(len(keys), int)) for part, keys in keyed)
        return counting.count_commonest(batches, width)

    def _count(
        self, name: str, keys: np.ndarray, folds: np.ndarray, further: Counts, tags: np.ndarray | None = None
    ) -> None:
        """Counts `keys` [N, K], apart for OK and BAD words if `tags` [N] are given."""
        index, distinct = pd.factorize(keys.ravel())
        width = 1 if tags is None else 2
        cells = index if tags is None else 2 * index + np.repeat(tags, keys.shape[1])
        by_fold = self._by_fold(
            np.ones(len(index)), np.repeat(folds, keys.shape[1]), cells, width * len(distinct)
        )
        self._keep(name, Tally.of(distinct, by_fold, further))

    def _by_fold(
        self, counts: np.ndarray, folds: np.ndarray, cells: np.ndarray, size: int
    ) -> scipy.sparse.csr_array:
        return scipy.sparse.csr_array((counts, (folds, cells)), (self._fold_count, size), np.float32)

    def _learn_links(self, good: Corpus) -> None:
        keys, sources, priors, words, folds, seen = [], [], [], [], [], 0
        for batch in PerWord(_link_candidates, good.tokenized).batches(good, np.arange(len(good.segments))):
            word, column = np.nonzero(batch["prior"])
            sources.append(batch["source"][word, column])
            keys.append(joined(sources[-1], batch["word"][word]))
            priors.append(batch["prior"][word, column])
            words.append((seen + word).astype(np.int32))
            folds.append(self._folds[batch["segment"]].astype(np.int8)[word])
            seen += len(batch["word"])
        pair, pairs = pd.factorize(_drained(keys))
        pair_sources = np.zeros(len(pairs), dtype=np.int64)
        pair_sources[pair] = _drained(sources)
        source, source_words = pd.factorize(pair_sources)
        links = ibm1.expected_links(_drained(words), pair, source, _drained(priors))
        fold = _drained(folds)
        by_pair = self._by_fold(links, fold, pair, len(pairs))
        by_source = self._by_fold(links, fold, source[pair], len(source_words))
        kept = np.flatnonzero(by_pair.sum(axis=0) >= _LEAST_LINK)
        all_keys = np.concatenate([pairs[kept], joined(source_words, alignment.ANY_WORD)])
        self._keep("links", Tally.of(all_keys, scipy.sparse.hstack([by_pair[:, kept], by_source], "csr")))

    def _count_edits(self) -> None:
        def contexts(source: Words, words: Words) -> dict[str, tf.Tensor]:
            return {"keys": word_features.edit_keys(word_features.observe(self.layers, source, words))}

        keys_of = PerWord(contexts, self._corpus.tokenized)
        further = self._count_rest(lambda part: keys_of(part)["keys"], 2)
        found = self.out_of_fold(contexts)
        self._count("edits", found["keys"], self._folds[found["segment"]], further, self._corpus.gold_tags)


def _ngrams(spelled: PerWord, change: Callable[[Segment], Segment], part: Corpus) -> np.ndarray:
    return spelled(part.having(map(change, part.segments)))["ngrams"]


def _source_alone(segment: Segment) -> Segment:
    return Segment(segment.id, "", segment.source)


def _with_good_translation(segment: Segment) -> Segment:
    """Puts the post-edit in the translation's place or, lacking one, blanks out the BAD words."""
    if segment.post_edit is not None:
        return Segment(segment.id, segment.source, segment.post_edit)
    tagged = zip(split_at_spaces(segment.translation), segment.tags or b"", strict=True)
    return Segment(segment.id, segment.source, " ".join("\ufffd" if bad else word for word, bad in tagged))


def _running_text(_: Words, words: Words) -> dict[str, tf.Tensor]:
    spelling = language.spell(words)
    return {
        "word": spelling.word,
        "ending": language.ending_key(spelling),
        "letters": spelling.shape <= language.UPPER,
        "first": words.position == 0,
        "ngrams": language.ngram_keys(words, spelling.word),
    }


def _link_candidates(source: Words, words: Words) -> dict[str, tf.Tensor]:
    near = alignment.candidates(source, words)
    return {
        "word": language.spell(words).word,
        "source": near.of(language.spell(source).word),
        "prior": near.prior,
    }


def _drained(parts: list[np.ndarray]) -> np.ndarray:
    """Joins the parts and frees them: the candidate links are the largest arrays of a run."""
    whole = np.concatenate(parts)
    parts.clear()
    return whole
