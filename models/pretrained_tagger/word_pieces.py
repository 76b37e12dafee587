"""A cased BERT's tokenizer, in TensorFlow's core ops, so that an export needs no other library.

It differs from the reference where that gives up on a whole word: an unknown character is one unknown piece,
a run of over 100 characters is cut, and letters with combining accents are read as the composed ones.
"""

import unicodedata
from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from models.pretrained_tagger.pieces import PieceCutter
from models.text.hashing import text_keys
from models.text.words import Words, find_all, in_rows

SPECIALS = ("[CLS]", "[SEP]", "[UNK]")
_IDEOGRAPHS = r"\x{4E00}-\x{9FFF}\x{3400}-\x{4DBF}\x{F900}-\x{FAFF}\x{20000}-\x{2CEAF}\x{2F800}-\x{2FA1F}"
_ALONE = rf"\p{{P}}!-/:-@\[-`{{-~{_IDEOGRAPHS}"
_TOKEN = rf"[{_ALONE}]|[^{_ALONE}\p{{Z}}\s]+"
# A longer token is cut into parts of this length.
_TOKEN_PART = r"(?s).{1,100}"
_DROPPED = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\p{Cf}\p{Co}\x{FFFD}]"
_LONGEST_PIECE = 32


def entries(vocabulary: Sequence[str]) -> dict[str, int]:
    """Maps each piece to its id, and so its spelling with combining accents."""
    ids = {piece: number for number, piece in enumerate(vocabulary)}
    return {unicodedata.normalize("NFD", piece): number for piece, number in ids.items()} | ids


def _tokens(texts: tf.Tensor) -> Words:
    """Takes two passes, since a hundred copies of so large a class leave RE2 no memory for its automaton."""
    whole = find_all(texts, _TOKEN)
    parts = find_all(whole.text, _TOKEN_PART)
    row, offset = tf.gather(whole.row, parts.row), tf.gather(whole.starts, parts.row)
    return in_rows(parts.text, row, offset + parts.starts, offset + parts.ends, tf.size(texts))


class WordPieceCutter(PieceCutter):
    """Holds its vocabulary as weights: the sorted hashes of `size` pieces, and their ids."""

    unit = "UTF8_CHAR"

    def __init__(self, size: int, **kwargs: object) -> None:
        super().__init__(**kwargs)
        self.keys = self.add_weight((size,), "zeros", "int64", trainable=False, name="keys")
        self.ids = self.add_weight((size,), "zeros", "int32", trainable=False, name="ids")
        self.special_ids = self.add_weight(
            (len(SPECIALS),), "zeros", "int32", trainable=False, name="special_ids"
        )

    def set_vocabulary(self, ids: dict[str, int]) -> None:
        keys = text_keys(tf.constant(list(ids))).numpy()
        order = np.argsort(keys)
        self.keys.assign(keys[order])
        self.ids.assign(np.array(list(ids.values()))[order])
        self.special_ids.assign([ids[name] for name in SPECIALS])

    def cleaned(self, words: tf.Tensor) -> tf.Tensor:
        return tf.strings.regex_replace(words, _DROPPED, "")

    def specials(self) -> tuple[tf.Tensor, tf.Tensor]:
        return self.special_ids.value[0], self.special_ids.value[1]

    def tokenize(self, texts: tf.Tensor) -> tuple[tf.RaggedTensor, tf.Tensor]:
        """Every token that has characters left takes its longest piece, until none has."""
        tokens = _tokens(texts)
        sizes = tokens.ends - tokens.starts

        def step(waiting: tf.Tensor, done: tf.Tensor, found: tf.Tensor) -> tuple[tf.Tensor, ...]:
            left = tf.gather(sizes, waiting) - done
            ids, lengths = self._longest(tf.gather(tokens.text, waiting), done, left)
            found = tf.concat([found, tf.stack([waiting, done + lengths, ids], axis=1)], axis=0)
            unfinished = tf.where(lengths < left)[:, 0]
            return tf.gather(waiting, unfinished), tf.gather(done + lengths, unfinished), found

        *_, found = tf.while_loop(
            lambda waiting, *_: tf.size(waiting) > 0,
            step,
            (tf.range(tf.size(sizes)), tf.zeros_like(sizes), tf.zeros([0, 3], tf.int32)),
            tuple(map(tf.TensorShape, ([None], [None], [None, 3]))),
        )
        token, end, ids = tf.unstack(tf.gather(found, tf.argsort(found[:, 0], stable=True)), axis=1)
        rows = tf.RaggedTensor.from_value_rowids(
            ids, tf.gather(tokens.row, token), tf.size(texts), validate=False
        )
        return rows, tf.gather(tokens.starts, token) + end

    def _longest(self, tokens: tf.Tensor, start: tf.Tensor, left: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns the id and the length of the longest piece that each token has at `start`."""
        tried = tf.ragged.range(1, tf.minimum(left, _LONGEST_PIECE) + 1, row_splits_dtype=tf.int32)
        token, length = tried.value_rowids(), tried.values
        begin = tf.gather(start, token)
        text = tf.strings.substr(tf.gather(tokens, token), begin, length, "UTF8_CHAR")
        keys = text_keys(tf.where(begin > 0, "##" + text, text))
        place = tf.minimum(tf.searchsorted(self.keys.value, keys), self.keys.shape[0] - 1)
        known = tf.gather(self.keys.value, place) == keys
        longest = tf.math.segment_max(tf.where(known, length, 0), token)
        ids = tf.gather(self.ids.value, tf.gather(place, tried.row_starts() + tf.maximum(longest, 1) - 1))
        return tf.where(longest > 0, ids, self.special_ids.value[2]), tf.maximum(longest, 1)
