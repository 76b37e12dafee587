"""Splits text into words, with their offsets, in TensorFlow ops."""

from collections.abc import Sequence
from typing import NamedTuple

import tensorflow as tf

from corpora.syntaxes import patterns
from corpora.text import UNSPACED

_SPACE = r"\p{Z}\p{Cc}\x{200B}\x{FEFF}"
# RE2 cannot intersect classes, so a letter, digit or mark is whatever is nothing else.
_LETTER = rf"[^\p{{P}}\p{{S}}{_SPACE}{UNSPACED}]"
_MARKS = r"[\p{M}\x{1F3FB}-\x{1F3FF}\x{E0020}-\x{E007F}]*"
_RAW_WORD = "|".join(
    [
        patterns.URL,
        patterns.EMAIL,
        patterns.MARKUP,
        patterns.BRACES,
        patterns.PERCENT,
        patterns.ENTITY,
        rf"(?:\d+(?:[.,:]\d+)+|{_LETTER})+(?:[-'’_](?:\d+(?:[.,:]\d+)+|{_LETTER})+)*",
        r"\.{2,}|[\x{1F1E6}-\x{1F1FF}]{2}",
        rf"[^{_SPACE}]{_MARKS}(?:\x{{200D}}\p{{So}}{_MARKS})*",
    ]
)
# Never part of UTF-8, so no text can be mistaken for it.
_CUT = b"\xff"


class Words(NamedTuple):
    """The N words of B texts, one after another. Offsets count code points."""

    text: tf.Tensor  # [N]
    row: tf.Tensor  # [N]
    position: tf.Tensor  # [N]
    starts: tf.Tensor  # [N]
    ends: tf.Tensor  # [N]
    lengths: tf.Tensor  # [B]

    def shifted(self, values: tf.Tensor, offset: int, fill: float = 0) -> tf.Tensor:
        """Returns for each word the value [N] of the word `offset` places on, or `fill` past its text."""
        position = self.position + offset
        inside = position >= 0 if offset < 0 else position < tf.gather(self.lengths, self.row)
        padded = tf.pad(values, [[max(-offset, 0), max(offset, 0)]])
        moved = padded[:offset] if offset < 0 else padded[offset:]
        return tf.where(inside, moved, tf.constant(fill, values.dtype))

    def padded(self, values: tf.Tensor) -> tf.Tensor:
        """[N, ...] -> [B, W, ...], padded with zeros or empty strings to the longest length."""
        return tf.RaggedTensor.from_row_lengths(values, self.lengths, validate=False).to_tensor()

    def unpadded(self, values: tf.Tensor) -> tf.Tensor:
        """[B, W, ...] -> [N, ...]."""
        return tf.gather_nd(values, tf.stack([self.row, self.position], axis=1))

    def mean(self, values: tf.Tensor) -> tf.Tensor:
        """[N] -> [B]; 0 for a text with no words."""
        sums = tf.math.unsorted_segment_sum(values, self.row, tf.size(self.lengths))
        return sums / tf.cast(tf.maximum(self.lengths, 1), values.dtype)

    def max(self, values: tf.Tensor) -> tf.Tensor:
        """[N] -> [B], for values that are not negative; 0 for a text with no words."""
        return tf.nn.relu(tf.math.unsorted_segment_max(values, self.row, tf.size(self.lengths)))


def split_words(texts: tf.Tensor, tokenized: bool) -> Words:
    """Splits valid UTF-8 `texts` [B]: at ASCII spaces if `tokenized`, and otherwise as raw text."""
    return find_all(texts, "[^ ]+" if tokenized else _RAW_WORD)


def find_all(texts: tf.Tensor, pattern: str) -> Words:
    """Returns the matches of an RE2 pattern as words."""
    # Each text becomes what precedes a word, the word, and so on, and what follows the last.
    marked = tf.strings.regex_replace(texts, pattern, _CUT + rb"\0" + _CUT)
    pieces = tf.raw_ops.StringSplitV2(input=marked, sep=_CUT)
    row, piece = tf.unstack(tf.cast(pieces.indices, tf.int32), num=2, axis=1)
    sizes = tf.strings.length(pieces.values, unit="UTF8_CHAR")
    before = tf.cumsum(sizes, exclusive=True)
    word = tf.cast(tf.where(piece % 2 == 1)[:, 0], tf.int32)
    row = tf.gather(row, word)
    starts = tf.gather(before, word) - tf.gather(before, word - tf.gather(piece, word))
    ends = starts + tf.gather(sizes, word)
    return in_rows(tf.gather(pieces.values, word), row, starts, ends, tf.size(texts))


def in_rows(text: tf.Tensor, row: tf.Tensor, starts: tf.Tensor, ends: tf.Tensor, rows: tf.Tensor) -> Words:
    """Counts and numbers the words [N] of each of so many `rows`."""
    lengths = tf.math.unsorted_segment_sum(tf.ones_like(row), row, rows)
    position = tf.range(tf.size(row)) - tf.gather(tf.cumsum(lengths, exclusive=True), row)
    return Words(text, row, position, starts, ends, lengths)


@tf.function(input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)
def _split_raw(texts: tf.Tensor) -> Words:
    return split_words(texts, tokenized=False)


def split_texts(texts: Sequence[str]) -> list[list[str]]:
    """Splits raw Python strings as the models do."""
    words = _split_raw(tf.constant(texts, tf.string))
    flat = iter(words.text.numpy())
    return [[next(flat).decode() for _ in range(length)] for length in words.lengths.numpy()]
