"""Makes one candidate of identical texts, and drops the versions in which a worker only repeats a text."""

from typing import NamedTuple

import tensorflow as tf

from corpora.ranking import ancestry
from models.ranker.versions import Versions
from models.text.hashing import first_with_key, joined, text_keys


class Candidates(NamedTuple):
    """The M of N versions that are no repeats. The ranker reads only these."""

    versions: Versions
    first: tf.Tensor  # [N]: the first of the N with the same text
    is_repeat: tf.Tensor  # [N]
    written_at: tf.Tensor  # [N]: the one of the M whose worker wrote the text, and did not merely leave it
    copies: tf.Tensor  # [M]: how many of the M have this text
    reverted: tf.Tensor  # [M]: whether a later edit went back to the text before this one


def candidates(flat: Versions) -> Candidates:
    """Workers without a name cannot be told apart, so they repeat a text only by leaving it unchanged."""
    own = tf.range(tf.size(flat.row))
    key = joined(text_keys(tf.strings.strip(flat.text)), tf.cast(flat.row, tf.int64))
    first, is_named = first_with_key(key), flat.worker != ""
    unchanged = first == tf.gather(first, flat.parent)
    repeated = tf.where(
        is_named, first_with_key(joined(key, text_keys(flat.worker))), tf.where(unchanged, flat.parent, own)
    )
    original = ancestry.roots(repeated, tf.gather)
    is_new = original == own
    kept = tf.cast(tf.where(is_new)[:, 0], tf.int32)
    place = tf.gather(tf.cumsum(tf.cast(is_new, tf.int32), exclusive=True), original)
    rest = flat.only(kept, tf.gather(place, flat.parent))

    edited = tf.gather(original, flat.parent)
    went_back = ~unchanged & (first == tf.gather(first, tf.gather(flat.parent, edited)))
    # A repeat is no verdict on another's edit, but a worker may take back their own.
    reverts = went_back & (is_new | (flat.worker == tf.gather(flat.worker, flat.parent)))
    writer = ancestry.roots(
        tf.where(tf.gather(unchanged, kept), rest.parent, tf.range(tf.size(kept))), tf.gather
    )
    return Candidates(
        rest,
        first,
        is_repeat=~is_new,
        written_at=tf.gather(writer, place),
        copies=tf.gather(flat.per_version(first, tf.cast(is_new, tf.float32)), tf.gather(first, kept)),
        reverted=tf.gather(flat.per_version(edited, tf.cast(reverts, tf.float32)), kept) > 0,
    )
