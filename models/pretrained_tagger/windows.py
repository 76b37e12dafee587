"""Covers translations and their sources with windows that fit an encoder.

A pair that fits is one window. A longer one is cut at the same shares of both sides, and each window has
a margin around its core. Every piece is judged in the one window whose core holds it.
"""

from collections.abc import Callable
from typing import NamedTuple

import tensorflow as tf

from models.pretrained_tagger.pieces import Pieces

# The pieces of one run of the encoder. Its activations then stay in a processor's cache.
_CHUNK_PIECES = 1024


class Chunk(NamedTuple):
    """Windows, padded to [B, L], each laid out as `START translation END END source END`."""

    ids: tf.Tensor
    side: tf.Tensor  # 1 for the translation's pieces, -1 for the source's, 0 for START, END and padding
    real: tf.Tensor
    piece: tf.Tensor  # the place among all pieces, the translations' first
    owned: tf.Tensor  # whether this window judges the piece


class Windows(NamedTuple):
    """The fields of `Chunk` but `real`, for the T places of all windows, one window after another."""

    ids: tf.Tensor
    side: tf.Tensor
    piece: tf.Tensor
    owned: tf.Tensor
    lengths: tf.Tensor  # [windows]

    def chunk(self, chosen: tf.Tensor) -> Chunk:
        lengths = tf.gather(self.lengths, chosen)
        real = tf.sequence_mask(lengths)
        starts = tf.gather(tf.cumsum(self.lengths, exclusive=True), chosen)
        # Padding repeats the first place of all, which is a START.
        places = tf.where(real, starts[:, None] + tf.range(tf.shape(real)[1]), 0)
        ids, side, piece, owned = (tf.gather(values, places) for values in self[:4])
        return Chunk(ids, side, real, piece, owned & real)


def cover(translation: Pieces, source: Pieces, size: int) -> Windows:
    """Returns windows of at most `size` pieces."""
    margin = size // 12
    total = translation.lengths + source.lengths
    counts = tf.where(total <= size, 1, -(-total // (size - 4 * margin - 2)))
    numbers = tf.ragged.range(counts, row_splits_dtype=tf.int32)
    row, number = numbers.value_rowids(), numbers.values[:, None]
    # From here on, [windows, 2]: the translation's part and the source's.
    length = tf.gather(tf.stack([translation.lengths, source.lengths], axis=1), row)
    start = tf.gather(tf.stack([translation.starts, tf.size(translation.ids) + source.starts], axis=1), row)
    core = [start + (number + i) * length // tf.gather(counts, row)[:, None] for i in (0, 1)]
    low, high = tf.maximum(core[0] - margin, start), tf.minimum(core[1] + margin, start + length)
    parts = tf.ragged.range(tf.reshape(low, [-1]), tf.reshape(high, [-1]), row_splits_dtype=tf.int32)
    part, piece = parts.value_rowids(), parts.values
    begin, end, core_begin, core_end = (tf.gather(tf.reshape(x, [-1]), part) for x in (low, high, *core))
    edge = (piece == begin) | (piece == end - 1)
    ids = tf.concat([translation.ids, source.ids], 0)
    # The first of all pieces is a START, and the last an END.
    special = tf.gather(ids, tf.where((piece == begin) & (part % 2 == 0), 0, tf.size(ids) - 1))
    return Windows(
        tf.where(edge, special, tf.gather(ids, piece)),
        tf.where(edge, 0, 1 - 2 * (part % 2)),
        piece,
        (piece >= core_begin) & (piece < core_end),
        tf.reduce_sum(high - low, axis=1),
    )


def read_at_once(windows: Windows, read: Callable[[Chunk], tf.Tensor]) -> tf.Tensor:
    """Returns a row for each piece, from a function that gives [B, L, F] for a chunk."""
    return _in_order(*_owned(windows.chunk(tf.range(tf.size(windows.lengths))), read))


def read_in_chunks(windows: Windows, read: Callable[[Chunk], tf.Tensor], width: int) -> tf.Tensor:
    """As `read_at_once`, in runs of windows of like length: little is padding, and memory is bounded."""
    order = tf.argsort(windows.lengths, direction="DESCENDING", stable=True)
    lengths = tf.gather(windows.lengths, order)

    def step(i: tf.Tensor, done: tf.Tensor, pieces: tf.TensorArray, rows: tf.TensorArray) -> tuple:
        near = lengths[done : done + tf.maximum(_CHUNK_PIECES // lengths[done], 1)]
        # A few padded places cost less than a further run, which reads all the weights again.
        count = tf.reduce_sum(tf.cast(tf.cumsum(lengths[done] - near) <= _CHUNK_PIECES // 16, tf.int32))
        piece, values = _owned(windows.chunk(order[done : done + count]), read)
        return i + 1, done + count, pieces.write(i, piece), rows.write(i, values)

    # An empty first entry lets a batch of no rows through.
    arrays = [
        tf.TensorArray(empty.dtype, 1, dynamic_size=True, infer_shape=False, element_shape=shape).write(
            0, empty
        )
        for empty, shape in ((tf.zeros([0], tf.int32), [None]), (tf.zeros([0, width]), [None, width]))
    ]
    *_, pieces, rows = tf.while_loop(
        lambda _, done, *__: done < tf.size(order), step, (1, 0, *arrays), parallel_iterations=2
    )
    return _in_order(pieces.concat(), rows.concat())


def _owned(chunk: Chunk, read: Callable[[Chunk], tf.Tensor]) -> tuple[tf.Tensor, tf.Tensor]:
    places = tf.where(chunk.owned)
    return tf.gather_nd(chunk.piece, places), tf.gather_nd(read(chunk), places)


def _in_order(pieces: tf.Tensor, rows: tf.Tensor) -> tf.Tensor:
    return tf.gather(rows, tf.math.invert_permutation(pieces))
