"""The observed features of each word: the paper's 22, and the richer ones that the encoder reads."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from models.tagger import language
from models.tagger.alignment import Alignment, align, candidates
from models.tagger.language import BOUNDARY, Language
from models.tagging.cost_sensitive import INDICATOR_BITS
from models.text.hashing import buckets, joined, template_keys
from models.text.table import Table
from models.text.words import Words

PAPER_FEATURES = (
    "word",
    "word-1",
    "word+1",
    "source",
    "source-1",
    "source+1",
    "source_length",
    "length",
    "length_ratio",
    "stopword",
    "punctuation",
    "proper_noun",
    "digit",
    "longest_from",
    "longest_to",
    "source_longest_from",
    "source_longest_to",
    "backoff",
    "backoff-1",
    "backoff+1",
    "class",
    "source_class",
)

# Contexts for which the table of edits counts how often a word was OK and how often BAD.
EDIT_CONTEXTS = (
    "exact",
    "stem",
    "source",
    "word source",
    "word-1 word",
    "word word+1",
    "word-1 word word+1",
    "word source source+1",
    "word source-1 source",
    "class-1 word",
    "word class+1",
    "class-1 class class+1",
    "short_suffix short_suffix+1",
)
# Each group is embedded as the sum of its members.
EMBEDDED = (
    ("word", "prefix", "suffix", "class"),
    ("source", "source_suffix", "source_class", "shape"),
    ("source-1", "source_class-1", "source+1", "source_class+1"),
)
ID_BITS = 17
NUMBERS = 3 * len(EDIT_CONTEXTS) + 4 * language.ORDER + 20


class Observed(NamedTuple):
    """A batch of segments, as the tables describe it."""

    source_words: Words
    words: Words
    source: Language
    translation: Language
    alignment: Alignment


def observe(tables: Mapping[str, Table], source_words: Words, words: Words) -> Observed:
    source = language.describe(source_words, tables["source_lexicon"], tables["source_ngrams"])
    translation = language.describe(words, tables["lexicon"], tables["ngrams"])
    near = candidates(source_words, words)
    alignment = align(near, source.spelling, translation.spelling, tables["links"])
    return Observed(source_words, words, source, translation, alignment)


def columns(observed: Observed) -> dict[str, tf.Tensor]:
    """Returns every categorical feature by name, as int64 [N]. An export keeps only those that it uses."""
    source_words, words, source, translation, alignment = observed
    shape = translation.spelling.shape
    length, source_length = (tf.gather(side.lengths, words.row) for side in (words, source_words))
    ours = {
        **translation.spelling._asdict(),
        **_language_columns(words, translation),
        "backoff": language.backoff(words, translation.ending),
        "stopword": translation.stopword,
        "punctuation": shape == language.PUNCTUATION,
        "digit": shape == language.DIGITS,
        "proper_noun": ((shape == language.CAPITALISED) | (shape == language.UPPER))
        & (words.position > 0)
        & (translation.stopword == 0),
        "length": tf.minimum(length, 60),
        "source_length": tf.minimum(source_length, 60),
        "length_ratio": tf.minimum(10 * source_length // length, 30),
    }
    for name in ("word", "class", "backoff", "short_suffix"):
        ours |= _with_neighbours(name, words, ours[name])
    theirs = {f"source_{name}": values for name, values in _language_columns(source_words, source).items()}
    theirs |= _with_neighbours("source", source_words, source.spelling.word)
    theirs |= _with_neighbours("source_class", source_words, source.word_class)
    theirs["source_suffix"] = source.spelling.suffix
    for name, values in theirs.items():
        ours[name] = tf.where(alignment.aligned, alignment.of(values), np.int64(-1))
    return {name: tf.cast(values, tf.int64) for name, values in ours.items()}


def _language_columns(words: Words, side: Language) -> dict[str, tf.Tensor]:
    return {
        "class": side.word_class,
        "longest_from": language.longest(side.starting, language.ORDER),
        "longest_to": language.longest(side.ending, words.position + 1),
    }


def _with_neighbours(name: str, words: Words, values: tf.Tensor) -> dict[str, tf.Tensor]:
    return {name: values, **{f"{name}{step:+}": words.shifted(values, step, BOUNDARY) for step in (-1, 1)}}


def indicators(observed: Observed) -> tf.Tensor:
    """Returns the paper's features as the indices [N, 22] of their weights."""
    return buckets(template_keys(columns(observed), PAPER_FEATURES), INDICATOR_BITS)


def edit_keys(observed: Observed) -> tf.Tensor:
    return template_keys(columns(observed), EDIT_CONTEXTS)


def encoder_inputs(observed: Observed, edits: Table) -> dict[str, tf.Tensor]:
    """Returns `ids` [N, groups, members] to embed, and `numbers` [N, NUMBERS]."""
    source, translation, alignment = observed.source, observed.translation, observed.alignment
    named = columns(observed)
    ids = buckets(template_keys(named, [name for group in EMBEDDED for name in group]), ID_BITS)
    ok, bad = tf.unstack(edits(template_keys(named, EDIT_CONTEXTS)), num=2, axis=2)
    source_counts = tf.pad(tf.concat([source.ending, source.starting], axis=1), [[0, 1], [0, 0]])
    counts = [ok + bad, translation.ending, translation.starting, tf.gather(source_counts, alignment.index)]
    numbers = [
        ok / (ok + bad + 1.5),
        bad / (ok + bad + 1.5),
        _log(tf.concat(counts, axis=1)),
        tf.transpose(tf.stack([*_word_numbers(observed), *_segment_numbers(observed)])),
    ]
    return {
        "ids": tf.reshape(ids, [-1, len(EMBEDDED), len(EMBEDDED[0])]),
        "numbers": tf.ensure_shape(tf.concat(numbers, axis=1), [None, NUMBERS]),
    }


def _word_numbers(observed: Observed) -> list[tf.Tensor]:
    source_words, words, _, translation, alignment = observed
    place = _place(words)
    source_position = tf.cast(alignment.of(source_words.position), tf.float32)
    jump = source_position - words.shifted(source_position, -1, -1) - 1
    spelling = translation.spelling
    return [
        tf.cast(alignment.aligned, tf.float32),
        tf.cast(alignment.copied, tf.float32),
        tf.sqrt(alignment.probability),
        _log(alignment.total * 100),
        _log(alignment.links),
        alignment.of(alignment.coverage),
        tf.tanh(jump / 3),
        tf.abs(tf.tanh(jump)),
        alignment.of(_place(source_words)) - place,
        place,
        _log(spelling.size),
        _repeats(words, spelling.word),
        _repeats(words, joined(spelling.word, words.shifted(spelling.word, -1, BOUNDARY))),
        _repeats(words, tf.cast(alignment.index, tf.int64)),
    ]


def _segment_numbers(observed: Observed) -> list[tf.Tensor]:
    source_words, words, source, translation, alignment = observed
    numbers = [
        _log(words.lengths),
        4 * (_log(words.lengths) - _log(source_words.lengths)),
        source_words.mean(tf.sqrt(alignment.coverage)),
        source_words.mean(tf.cast(source.ending[:, 0] == 0, tf.float32)),
        words.mean(tf.cast(translation.ending[:, 1] == 0, tf.float32)),
        words.mean(tf.sqrt(alignment.probability)),
    ]
    return [tf.gather(values, words.row) for values in numbers]


def _log(counts: tf.Tensor) -> tf.Tensor:
    return tf.math.log(tf.cast(counts, tf.float32) + 1) / 4


def _place(words: Words) -> tf.Tensor:
    """Returns how far through its text each word is, from 0 to 1."""
    lengths = tf.cast(tf.gather(words.lengths, words.row), tf.float32)
    return (tf.cast(words.position, tf.float32) + 0.5) / lengths


def _repeats(words: Words, keys: tf.Tensor) -> tf.Tensor:
    """Returns 0 for a key that stands once in its text, and nearer to 1 the more often it does."""
    _, index, counts = tf.unique_with_counts(joined(keys, tf.cast(words.row, tf.int64)))
    return 1 - 1 / tf.cast(tf.gather(counts, index), tf.float32)
