"""What a tagger makes of each version: numbers for its step, and the words of its gravest error."""

from collections.abc import Callable, Mapping

import keras
import tensorflow as tf

from models.pretrained_tagger import MAJOR_ERROR
from models.text.hashing import first_with_key, joined, text_keys

Verdicts = dict[str, tf.Tensor]
# Takes sources [N] and texts [N]. Gives `features` [N, F], and with an error-finding tagger also REASONS [N].
Judge = Callable[[tf.Tensor, tf.Tensor], Verdicts]
REASONS = ("major_error", "omission")
_TEXTS = tf.TensorSpec([None], tf.string)
_LEAST_PROBABILITY = 1e-3


def judge_with(tagger: keras.Model, hter_only: bool = False) -> Judge:
    """The tagger reads each distinct pair once, and is traced once for all of a ranker's signatures."""

    @tf.function(input_signature=[_TEXTS, _TEXTS], autograph=False)
    def judge(source: tf.Tensor, text: tf.Tensor) -> Verdicts:
        distinct, place = tf.unique(first_with_key(joined(text_keys(source), text_keys(text))))
        source, text = tf.gather(source, distinct), tf.gather(text, distinct)
        tagged = tagger.call({"source": source, "translation": text})
        if hter_only or "error_probability" not in tagged:
            found = {"features": tagged["hter"][:, None]}
        else:
            found = {
                "features": _error_features(tagged),
                "major_error": _likeliest_span(text, tagged, ""),
                "omission": _likeliest_span(source, tagged, "source_"),
            }
        return {name: tf.gather(values, place) for name, values in found.items()}

    return judge


def _error_features(tagged: Mapping[str, tf.Tensor]) -> tf.Tensor:
    """Raters add up errors, so beside the whole text's probabilities stand the sums over its words."""
    sums = (tf.reduce_sum(tagged[f"{side}word_error_probability"], axis=1) for side in ("", "source_"))
    return tf.stack(
        [
            *(_logit(tagged[name]) for name in ("error_probability", "hter")),
            *(tf.math.log(total + 0.05) for total in sums),
        ],
        axis=1,
    )


def _logit(probability: tf.Tensor) -> tf.Tensor:
    return tf.math.log((probability + _LEAST_PROBABILITY) / (1 - probability + _LEAST_PROBABILITY))


def _likeliest_span(texts: tf.Tensor, tagged: Mapping[str, tf.Tensor], side: str) -> tf.Tensor:
    """Returns the run of words with a major error about the likeliest one, or an empty string."""
    # One more column lets a batch of empty texts pass.
    severity, probability, starts, ends = (
        tf.pad(tagged[f"{side}{name}"], [[0, 0], [0, 1]])
        for name in ("severity", "word_error_probability", "starts", "ends")
    )
    major = severity == MAJOR_ERROR
    run = tf.cumsum(tf.cast(~major, tf.int32), axis=1)
    likeliest = tf.argmax(tf.where(major, probability, -1.0), axis=1)
    chosen = major & (run == tf.gather(run, likeliest[:, None], batch_dims=1))
    end = tf.reduce_max(tf.where(chosen, ends, 0), axis=1)
    start = tf.reduce_min(tf.where(chosen, starts, end[:, None]), axis=1)
    return tf.strings.substr(texts, start, end - start, unit="UTF8_CHAR")
