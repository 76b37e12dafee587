"""Cuts words into the subword pieces that a pretrained encoder reads."""

from typing import NamedTuple

import keras
import tensorflow as tf

from corpora.text import UNSPACED
from models.text.words import Words

_WIDE = rf"[{UNSPACED}\x{{3001}}-\x{{303F}}\x{{FF01}}-\x{{FF65}}]"
_JOINS_PREVIOUS = rf"(?s)[,.;:!?%)\]…”।،؟]+|['’](?:s|t|d|m|re|ve|ll)|n't|{_WIDE}.*"
_JOINS_NEXT = rf"(?s)[(\[„¿¡]|.*{_WIDE}"


class Pieces(NamedTuple):
    """The P pieces of B texts, one after another. Each text has a start piece and an end piece."""

    ids: tf.Tensor  # [P]
    lengths: tf.Tensor  # [B]
    first: tf.Tensor  # [N]: the first piece of each word
    last: tf.Tensor  # [N]

    @property
    def starts(self) -> tf.Tensor:
        return tf.cumsum(self.lengths, exclusive=True)

    @property
    def row(self) -> tf.Tensor:
        return tf.repeat(tf.range(tf.size(self.lengths)), self.lengths)


class PieceCutter(keras.layers.Layer):
    """Spells words as running text, and cuts that up.

    The encoder so reads text like its own training text, and the same pieces whether the words came from
    raw or from tokenized input. Several words can share a piece, as Chinese characters do.
    """

    unit: str

    def __init__(self, **kwargs: object) -> None:
        super().__init__(**kwargs)
        self.built = True

    def cleaned(self, words: tf.Tensor) -> tf.Tensor:
        return words

    def tokenize(self, texts: tf.Tensor) -> tuple[tf.RaggedTensor, tf.Tensor]:
        """Returns the ids of each text's pieces, and where in its text each piece ends, in `unit`."""
        raise NotImplementedError

    def specials(self) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns the ids of the start piece and of the end piece."""
        raise NotImplementedError

    def cut(self, words: Words) -> Pieces:
        text = self.cleaned(words.text)
        joined = tf.strings.regex_full_match(text, _JOINS_PREVIOUS) | words.shifted(
            tf.strings.regex_full_match(text, _JOINS_NEXT), -1, True
        )
        spelled = tf.where(joined, text, " " + text)
        texts = tf.strings.unsorted_segment_join(spelled, words.row, tf.size(words.lengths))
        ids, ends = self.tokenize(texts)
        row, counts = tf.cast(ids.value_rowids(), tf.int32), tf.cast(ids.row_lengths(), tf.int32)
        # Offsets run on from text to text, so that one search serves the batch.
        piece_ends = tf.gather(tf.cumsum(self.length(texts), exclusive=True), row) + ends
        word_ends = tf.cumsum(self.length(spelled))
        first = tf.searchsorted(piece_ends, word_ends - self.length(text), side="right")
        last = tf.maximum(tf.searchsorted(piece_ends, word_ends), first)
        # A final word that the tokenizer drops, such as a control character, is read at the end piece.
        end = tf.gather(tf.cumsum(counts), words.row)
        first, last = (tf.minimum(piece, end) + 2 * words.row + 1 for piece in (first, last))
        opening, closing = (tf.zeros_like(counts)[:, None] + special for special in self.specials())
        return Pieces(tf.concat([opening, ids, closing], axis=1).values, counts + 2, first, last)

    def length(self, texts: tf.Tensor) -> tf.Tensor:
        return tf.strings.length(texts, self.unit)
