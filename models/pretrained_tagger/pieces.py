"""Cuts words into the subword pieces that a pretrained encoder reads."""

from pathlib import Path
from typing import NamedTuple

import keras
import tensorflow as tf

from models.text.words import UNSPACED, Words

# XLM-RoBERTa's ids are SentencePiece's plus one, but for its own special pieces.
START, END, UNKNOWN = 0, 2, 3
_FILE = "sentencepiece.model"
_WIDE = rf"[{UNSPACED}\x{{3001}}-\x{{303F}}\x{{FF01}}-\x{{FF65}}]"
_JOINS_PREVIOUS = rf"(?s)[,.;:!?%)\]…”।،؟]+|['’](?:s|t|d|m|re|ve|ll)|n't|{_WIDE}.*"
_JOINS_NEXT = rf"(?s)[(\[„¿¡]|.*{_WIDE}"


class Pieces(NamedTuple):
    """The P pieces of B texts, one after another. Each text's pieces stand between START and END."""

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

    def __init__(self, **kwargs: object) -> None:
        super().__init__(**kwargs)
        self.built = True

    def set_model(self, proto: bytes) -> None:
        self.proto = proto
        import tensorflow_text  # Some platforms lack it, and the other models do without.

        self.tokenizer = tensorflow_text.SentencepieceTokenizer(proto)

    def save_assets(self, folder: str) -> None:
        Path(folder, _FILE).write_bytes(self.proto)

    def load_assets(self, folder: str) -> None:
        self.set_model(Path(folder, _FILE).read_bytes())

    def cut(self, words: Words) -> Pieces:
        joined = tf.strings.regex_full_match(words.text, _JOINS_PREVIOUS) | words.shifted(
            tf.strings.regex_full_match(words.text, _JOINS_NEXT), -1, True
        )
        spelled = tf.where(joined, words.text, " " + words.text)
        texts = tf.strings.unsorted_segment_join(spelled, words.row, tf.size(words.lengths))
        ids, _, ends = self.tokenizer.tokenize_with_offsets(texts)
        row, counts = tf.cast(ids.value_rowids(), tf.int32), tf.cast(ids.row_lengths(), tf.int32)
        # Byte offsets run on from text to text, so that one search serves the batch.
        piece_ends = tf.gather(tf.cumsum(tf.strings.length(texts), exclusive=True), row) + tf.cast(
            ends.values, tf.int32
        )
        word_ends = tf.cumsum(tf.strings.length(spelled))
        first = tf.searchsorted(piece_ends, word_ends - tf.strings.length(words.text), side="right")
        last = tf.searchsorted(piece_ends, word_ends)
        # A final word that the tokenizer drops, such as a control character, is read at END.
        end = tf.gather(tf.cumsum(counts), words.row)
        first, last = (tf.minimum(piece, end) + 2 * words.row + 1 for piece in (first, last))
        column = tf.zeros_like(counts)[:, None]
        inner = ids.with_values(tf.where(ids.values == 0, UNKNOWN, ids.values + 1))
        return Pieces(
            tf.concat([column + START, inner, column + END], axis=1).values, counts + 2, first, last
        )
