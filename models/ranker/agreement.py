"""How a version's n-grams compare with those of its sentence's other versions, in linear time."""

from typing import NamedTuple

import tensorflow as tf

from models.ranker.versions import Versions
from models.text.hashing import count_in_group, found_in_group, joined, text_keys
from models.text.words import Words

_NAN = float("nan")


class _Ngrams(NamedTuple):
    """The G distinct n-grams of each version, one version after another."""

    key: tf.Tensor  # [G]
    version: tf.Tensor  # [G]
    size: tf.Tensor  # [N]: how many each version has


def agreement(versions: Versions, words: Words, with_history: bool) -> dict[str, tf.Tensor]:
    """Returns features [N] by name. NaN stands for having nothing to compare with."""
    characters = _characters(versions.text)
    code = tf.cast(characters.text, tf.int64)
    word = text_keys(words.text)
    kinds = {
        "trigram": (
            joined(joined(code, characters.shifted(code, 1)), characters.shifted(code, 2)),
            characters.row,
        ),
        "word": (word, words.row),
        "word_pair": (joined(word, words.shifted(word, 1)), words.row),
    }
    features: dict[str, tf.Tensor] = {}
    for kind, (keys, version) in kinds.items():
        ngrams = _distinct(versions, keys, version)
        holders = count_in_group(ngrams.key, tf.gather(versions.row, ngrams.version))
        found = _overlap(versions, ngrams, holders - 1, tf.range(tf.size(versions.row)))
        found["alone"] = _mean(versions, ngrams, tf.cast(holders == 1, tf.float32))
        if with_history and kind != "trigram":
            # An edit copies most of its parent, so versions from other roots are the independent witnesses.
            roots = versions.roots()
            relatives = count_in_group(ngrams.key, tf.gather(roots, ngrams.version))
            unrelated = _overlap(versions, ngrams, holders - relatives, roots)
            found |= {f"unrelated_{name}": values for name, values in unrelated.items()} | _verdicts(
                versions, ngrams
            )
        features |= {f"{kind}_{name}": values for name, values in found.items()}
    return features


def _overlap(
    versions: Versions, ngrams: _Ngrams, witnesses: tf.Tensor, group: tf.Tensor
) -> dict[str, tf.Tensor]:
    """Compares with the versions outside one's own `group` [N], of which `witnesses` [G] hold each n-gram."""

    def outside(values: tf.Tensor) -> tf.Tensor:
        return versions.sentence_sum(values) - tf.gather(versions.per_version(group, values), group)

    shared, others = versions.per_version(ngrams.version, witnesses), outside(tf.ones_like(ngrams.size))
    return {
        "precision": tf.where(others > 0, shared / tf.maximum(ngrams.size * others, 1), _NAN),
        "recall": tf.where(others > 0, shared / tf.maximum(outside(ngrams.size), 1), _NAN),
    }


def _verdicts(versions: Versions, ngrams: _Ngrams) -> dict[str, tf.Tensor]:
    """Reads every edit as a verdict: what workers took out is suspect, and what they put in is wanted."""
    edited = tf.cast(~versions.is_root, tf.float32)
    key, version = ngrams.key, ngrams.version
    in_parent = tf.cast(found_in_group(key, tf.gather(versions.parent, version), key, version), tf.float32)
    kept, added = (tf.gather(edited, version) * share for share in (in_parent, 1 - in_parent))
    met = tf.gather(versions.per_version(versions.parent, edited), version)
    totals = count_in_group(key, tf.gather(versions.row, version), tf.stack([met, kept, added], axis=1))
    # The version's own edit is no witness for it.
    met_by_others, kept_by_others, added_by_others = tf.unstack(
        totals - tf.stack([kept, kept, added], axis=1), num=3, axis=1
    )
    own_additions = versions.per_version(version, added)
    all_additions = versions.sentence_sum(own_additions) - own_additions
    return {
        "removed_by_others": _mean(versions, ngrams, (met_by_others - kept_by_others) / (met_by_others + 1)),
        "added_by_others": versions.per_version(version, added_by_others) / (all_additions + 1),
    }


def _mean(versions: Versions, ngrams: _Ngrams, values: tf.Tensor) -> tf.Tensor:
    return versions.per_version(ngrams.version, values) / tf.maximum(ngrams.size, 1)


def _distinct(versions: Versions, keys: tf.Tensor, version: tf.Tensor) -> _Ngrams:
    distinct, index = tf.unique(joined(keys, tf.cast(version, tf.int64)))
    first = tf.math.unsorted_segment_min(tf.range(tf.size(index)), index, tf.size(distinct))
    version = tf.gather(version, first)
    return _Ngrams(
        tf.gather(keys, first), version, versions.per_version(version, tf.ones_like(version, tf.float32))
    )


def _characters(texts: tf.Tensor) -> Words:
    """Returns lower-cased code points in the layout of words."""
    code = tf.strings.unicode_decode(
        tf.strings.lower(texts, encoding="utf-8"), "UTF-8"
    ).with_row_splits_dtype(tf.int32)
    row = code.value_rowids()
    position = tf.range(tf.size(row)) - tf.gather(code.row_starts(), row)
    return Words(code.values, row, position, position, position + 1, code.row_lengths())
