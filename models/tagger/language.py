"""What one language's tables say about each word: its spelling, its class and its n-grams."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from models.text.hashing import joined, salt, text_keys
from models.text.table import Table
from models.text.words import Words

ORDER = 4
BOUNDARY = salt("boundary")
LOWER, CAPITALISED, UPPER, DIGITS, PUNCTUATION, OTHER = range(6)
_SHAPES = {
    PUNCTUATION: r"[\p{P}\p{S}]+",
    DIGITS: r"\p{N}[\p{N}.,:]*",
    UPPER: r"\p{Lu}{2,}",
    CAPITALISED: r"\p{Lu}.*",
    LOWER: r"\pL[\pL\pM]*",
}


class Spelling(NamedTuple):
    """Keys [N] of each word and its parts, all in lower case but `exact`, and its shape and size."""

    word: tf.Tensor
    exact: tf.Tensor
    prefix: tf.Tensor
    stem: tf.Tensor
    suffix: tf.Tensor
    short_suffix: tf.Tensor
    shape: tf.Tensor
    size: tf.Tensor


class Language(NamedTuple):
    spelling: Spelling
    word_class: tf.Tensor  # [N]
    stopword: tf.Tensor  # [N]
    ending: tf.Tensor  # [N, ORDER]: counts of the n-grams that end with the word
    starting: tf.Tensor  # [N, ORDER]: counts of those that start with it


def spell(words: Words) -> Spelling:
    # String ops cost the most, so they run once for each distinct word.
    distinct, index = tf.unique(words.text)
    lower = tf.strings.lower(distinct, encoding="utf-8")
    framed = tf.strings.join(["    ", lower, "     "])
    tail = tf.strings.join(["    ", lower])
    shape = tf.constant(OTHER, tf.int64)
    for name, pattern in reversed(_SHAPES.items()):
        shape = tf.where(tf.strings.regex_full_match(distinct, pattern), np.int64(name), shape)
    of_distinct = {
        "word": text_keys(lower),
        "exact": text_keys(distinct),
        "prefix": text_keys(tf.strings.substr(framed, 4, 3, unit="UTF8_CHAR")),
        "stem": text_keys(tf.strings.substr(framed, 4, 5, unit="UTF8_CHAR")),
        "suffix": text_keys(tf.strings.substr(tail, -3, 3, unit="UTF8_CHAR")),
        "short_suffix": text_keys(tf.strings.substr(tail, -2, 2, unit="UTF8_CHAR")),
        "shape": shape,
    }
    columns = {name: tf.gather(column, index) for name, column in of_distinct.items()}
    return Spelling(**columns, size=tf.cast(words.ends - words.starts, tf.int64))


def ending_key(spelling: Spelling) -> tf.Tensor:
    """The lexicon's key for a word that it does not hold: the word's shape and ending."""
    return joined(spelling.short_suffix, spelling.shape)


def ngram_keys(words: Words, keys: tf.Tensor) -> tf.Tensor:
    """Returns the keys [N, ORDER] of the n-grams that end with each word."""
    ngrams = [keys]
    for distance in range(1, ORDER):
        ngrams.append(joined(ngrams[-1], words.shifted(keys, -distance, BOUNDARY)))
    return tf.stack(ngrams, axis=1)


def describe(words: Words, lexicon: Table, ngrams: Table) -> Language:
    spelling = spell(words)
    ending = ngrams(ngram_keys(words, spelling.word))[..., 0]
    starting = [ending[:, 0], *(words.shifted(ending[:, n], n) for n in range(1, ORDER))]
    entry = tf.cast(lexicon(spelling.word), tf.int64)
    guess = tf.cast(lexicon(ending_key(spelling)), tf.int64)
    # A word that only the left-out fold has is as new as it would be to the exported model.
    known = (entry[:, 0] > 0) & (ending[:, 0] > 0)
    word_class = tf.where(known, entry[:, 0], guess[:, 0])
    return Language(spelling, word_class, entry[:, 1], ending, tf.stack(starting, axis=1))


def longest(counts: tf.Tensor, most: tf.Tensor) -> tf.Tensor:
    """Returns the size [N] of the largest n-gram that was seen, given that `most` words [N] are in reach."""
    return tf.cast(tf.minimum(tf.reduce_sum(tf.cast(counts > 0, tf.int32), axis=1), most), tf.int64)


def backoff(words: Words, ending: tf.Tensor) -> tf.Tensor:
    """Returns how far a trigram model backs off at each word, from 7 (not at all) to 1 (unknown word).

    These are the seven cases of Raybaud et al. (2011).
    """
    word, bigram, trigram = (ending[:, n] > 0 for n in range(3))
    previous_word, previous_bigram = (words.shifted(ending[:, n], -1) > 0 for n in range(2))
    cases = [word, word & previous_word, word & previous_bigram, bigram, bigram & previous_bigram, trigram]
    level = tf.constant(1, tf.int64)
    for value, case in enumerate(cases, start=2):
        level = tf.where(case, np.int64(value), level)
    return level
