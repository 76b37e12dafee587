"""The numbers that describe one step of a trail. NaN stands for unknown."""

import tensorflow as tf

from configs.ranker import RankerConfig
from models.hashing import joined, text_keys
from models.versions import Versions
from models.words import Words, split_words

_NAN = float("nan")


def step_features(versions: Versions, config: RankerConfig) -> dict[str, tf.Tensor]:
    """Returns the features [N] that `config` asks for, by name. The worker is not among them."""
    words = split_words(versions.text, tokenized=False)
    source = split_words(versions.source, tokenized=False)
    features = {"source_length": tf.gather(_float(source.lengths), versions.row)}
    if config.times_and_ratings:
        features |= {"seconds": tf.math.log1p(versions.seconds), "peer_rating": versions.peer_rating}
    distance = _edit_distance(versions, words)
    if config.history:
        features["edit_distance"] = tf.where(versions.is_root, _NAN, distance)
    if config.text:
        text = _surface(versions, words, source) | _agreement(versions, words, config.history)
        features |= text
        if config.history:
            features |= _edits(versions, words, distance, text)
    return features


def _edit_distance(versions: Versions, words: Words) -> tf.Tensor:
    """Returns the Levenshtein distance in words from each version's parent."""
    keys = tf.RaggedTensor.from_row_lengths(text_keys(words.text), words.lengths, validate=False)
    return tf.edit_distance(keys.to_sparse(), tf.gather(keys, versions.parent).to_sparse(), normalize=False)


def _surface(versions: Versions, words: Words, source: Words) -> dict[str, tf.Tensor]:
    size = tf.math.log1p(_float(tf.strings.length(versions.text, unit="UTF8_CHAR")))
    length = size - _mean_of_others(versions, size)
    punctuation = words.mean(_matches(words.text, r"\p{P}+"))
    in_source = _holders(
        tf.concat([text_keys(words.text), text_keys(source.text)], axis=0),
        tf.concat([tf.gather(versions.row, words.row), source.row], axis=0),
        tf.concat([tf.zeros_like(words.row, tf.float32), tf.ones_like(source.row, tf.float32)], axis=0),
    )
    copied = _float(in_source[: tf.size(words.row)] > 0) * _matches(words.text, r"\pL.*")
    return {
        "length": tf.tanh(2 * length),
        "shorter": tf.tanh(2 * tf.nn.relu(-length)),
        "first_capital": 1 - _matches(versions.text, r"(?s)\PL*\p{Ll}.*"),
        "final_stop": _matches(versions.text, r"(?s).*[.!?…。！？؟۔।][\p{Pe}\p{Pf}\p{Pi}\"'\s]*"),
        "punctuation": punctuation,
        "capitals": words.mean(_matches(words.text, r"\p{Lu}.*")),
        "spacing": _matches(versions.text, r"(?s).*(\S  +\S|\pL [,.]|\p{Ll}[,;]\pL).*"),
        "copied": words.mean(copied),
    }


def _agreement(versions: Versions, words: Words, with_families: bool) -> dict[str, tf.Tensor]:
    """Compares each version's n-grams with those of its sentence's other versions, in linear time."""
    characters = _characters(versions.text)
    code = tf.cast(characters.text, tf.int64)
    trigram = joined(joined(code, characters.shifted(code, 1)), characters.shifted(code, 2))
    word = text_keys(tf.strings.lower(words.text, encoding="utf-8"))
    ngrams = {
        "trigram": (trigram, characters.row),
        "word": (word, words.row),
        "word_pair": (joined(word, words.shifted(word, 1)), words.row),
    }
    own = tf.range(tf.size(versions.row))
    features = {}
    for name, (keys, version) in ngrams.items():
        distinct, index = tf.unique(joined(keys, tf.cast(version, tf.int64)))
        first = tf.math.unsorted_segment_min(tf.range(tf.size(index)), index, tf.size(distinct))
        keys, version = tf.gather(keys, first), tf.gather(version, first)
        holders = _holders(keys, tf.gather(versions.row, version))
        features |= _overlap(name, versions, version, holders - 1, own)
        features[f"{name}_alone"] = _per_version(versions, version, _float(holders == 1), mean=True)
        if with_families and name != "word":
            # An edit copies most of its parent, so versions from other roots are the independent witnesses.
            roots = versions.roots()
            relatives = _holders(keys, tf.gather(roots, version))
            features |= _overlap(f"{name}_unrelated", versions, version, holders - relatives, roots)
    return features


def _overlap(
    name: str, versions: Versions, version: tf.Tensor, witnesses: tf.Tensor, group: tf.Tensor
) -> dict[str, tf.Tensor]:
    """Returns precision and recall against the versions outside one's own `group` [N].

    Each distinct n-gram of a version has its `version` and the number of those outsiders that hold it.
    """

    def outside(values: tf.Tensor) -> tf.Tensor:
        inside = tf.math.unsorted_segment_sum(values, group, tf.size(group))
        return versions.sentence_sum(values) - tf.gather(inside, group)

    shared = _per_version(versions, version, witnesses)
    size = _per_version(versions, version, tf.ones_like(witnesses))
    others = outside(tf.ones_like(size))
    return {
        f"{name}_precision": tf.where(others > 0, shared / tf.maximum(size * others, 1), _NAN),
        f"{name}_recall": tf.where(others > 0, shared / tf.maximum(outside(size), 1), _NAN),
    }


def _edits(versions: Versions, words: Words, distance: tf.Tensor, text: dict[str, tf.Tensor]) -> dict[str, tf.Tensor]:
    """Describes what the edit changed, and how much later workers found to change."""
    edited = ~versions.is_root
    lengths = _float(words.lengths)
    share = tf.sqrt(distance / tf.maximum(tf.maximum(lengths, tf.gather(lengths, versions.parent)), 1))
    changes = {
        "share_edited": share,
        "unchanged": _float(versions.text == tf.gather(versions.text, versions.parent)),
        **{f"{name}_gain": text[name] - tf.gather(text[name], versions.parent) for name in ("length", "trigram_precision")},
    }
    features = {name: tf.where(edited, values, _NAN) for name, values in changes.items()}
    children = _per_version(versions, versions.parent, _float(edited))
    features["share_edited_later"] = _per_version(versions, versions.parent, share) / children
    return features


def _characters(texts: tf.Tensor) -> Words:
    """Returns lower-cased code points in the layout of words."""
    code = tf.strings.unicode_decode(tf.strings.lower(texts, encoding="utf-8"), "UTF-8")
    code = code.with_row_splits_dtype(tf.int32)
    row = code.value_rowids()
    position = tf.range(tf.size(row)) - tf.gather(code.row_starts(), row)
    return Words(code.values, row, position, position, position + 1, code.row_lengths())


def _holders(keys: tf.Tensor, group: tf.Tensor, counted: tf.Tensor | None = None) -> tf.Tensor:
    """Returns for each key how often it stands in its group, at the `counted` places or anywhere."""
    distinct, index = tf.unique(joined(keys, tf.cast(group, tf.int64)))
    ones = tf.ones_like(index, tf.float32) if counted is None else counted
    return tf.gather(tf.math.unsorted_segment_sum(ones, index, tf.size(distinct)), index)


def _per_version(versions: Versions, version: tf.Tensor, values: tf.Tensor, mean: bool = False) -> tf.Tensor:
    reduce = tf.math.unsorted_segment_mean if mean else tf.math.unsorted_segment_sum
    return reduce(values, version, tf.size(versions.row))


def _mean_of_others(versions: Versions, values: tf.Tensor) -> tf.Tensor:
    """A sentence's only version is compared with itself."""
    others = versions.sentence_sum(tf.ones_like(values)) - 1
    return tf.where(others > 0, (versions.sentence_sum(values) - values) / tf.maximum(others, 1), values)


def _matches(texts: tf.Tensor, pattern: str) -> tf.Tensor:
    return _float(tf.strings.regex_full_match(texts, pattern))


def _float(values: tf.Tensor) -> tf.Tensor:
    return tf.cast(values, tf.float32)
