"""The numbers that describe one step of a trail. NaN stands for unknown."""

import tensorflow as tf

from configs.ranker import RankerConfig
from models.ranker.agreement import agreement
from models.ranker.versions import Versions
from models.text.hashing import found_in_group, text_keys
from models.text.words import Words, split_words

_NAN = float("nan")
# Edit distance is quadratic, so it reads the start of a text that is far longer than any sentence.
_MOST_WORDS_COMPARED = 500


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
        text = _surface(versions, words, source) | agreement(versions, words, config.history)
        features |= text
        if config.history:
            features |= _edits(versions, words, distance, text)
    return features


def _edit_distance(versions: Versions, words: Words) -> tf.Tensor:
    """Returns the Levenshtein distance in words from each version's parent."""
    keys = tf.RaggedTensor.from_row_lengths(text_keys(words.text), words.lengths, validate=False)
    keys = keys[:, :_MOST_WORDS_COMPARED]
    return tf.edit_distance(keys.to_sparse(), tf.gather(keys, versions.parent).to_sparse(), normalize=False)


def _surface(versions: Versions, words: Words, source: Words) -> dict[str, tf.Tensor]:
    size = tf.math.log1p(_float(tf.strings.length(versions.text, unit="UTF8_CHAR")))
    length = size - _mean_of_others(versions, size)
    punctuation = words.mean(_matches(words.text, r"\p{P}+"))
    sentence = tf.gather(versions.row, words.row)
    in_source = found_in_group(text_keys(words.text), sentence, text_keys(source.text), source.row)
    copied = _float(in_source) * _matches(words.text, r"\pL.*")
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


def _edits(
    versions: Versions, words: Words, distance: tf.Tensor, text: dict[str, tf.Tensor]
) -> dict[str, tf.Tensor]:
    """Describes what the edit changed, and how much later workers found to change."""
    edited = ~versions.is_root
    lengths = _float(words.lengths)
    share = tf.sqrt(distance / tf.maximum(tf.maximum(lengths, tf.gather(lengths, versions.parent)), 1))
    changes = {
        "share_edited": share,
        "unchanged": _float(versions.text == tf.gather(versions.text, versions.parent)),
    }
    for name in ("length", "trigram_precision"):
        changes[f"{name}_gain"] = text[name] - tf.gather(text[name], versions.parent)
    features = {name: tf.where(edited, values, _NAN) for name, values in changes.items()}
    children = versions.per_version(versions.parent, _float(edited))
    features["share_edited_later"] = versions.per_version(versions.parent, share) / children
    return features


def _mean_of_others(versions: Versions, values: tf.Tensor) -> tf.Tensor:
    """A sentence's only version is compared with itself."""
    others = versions.sentence_sum(tf.ones_like(values)) - 1
    return tf.where(others > 0, (versions.sentence_sum(values) - values) / tf.maximum(others, 1), values)


def _matches(texts: tf.Tensor, pattern: str) -> tf.Tensor:
    return _float(tf.strings.regex_full_match(texts, pattern))


def _float(values: tf.Tensor) -> tf.Tensor:
    return tf.cast(values, tf.float32)
