"""The ranker's signatures."""

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

from configs.limits import MAX_VERSIONS, TRAIL_STEPS
from corpora.ranking import ancestry, trails
from export.signatures.request_checks import Signature, Tensors, after, bounded, specs

_STEP_TYPES = {"text": tf.string, "worker": tf.string, "seconds": tf.float32, "peer_rating": tf.float32}
INPUTS = specs(
    source=([None], tf.string),
    count=([None], tf.int32),
    parent=([None, None], tf.int32),
    **{name: ([None, None], dtype) for name, dtype in _STEP_TYPES.items()},
)
CHECKED_INPUTS = INPUTS | specs(faulty=([None, None], tf.int32))
COMPARE_INPUTS = specs(
    source=([None], tf.string),
    first_count=([None], tf.int32),
    second_count=([None], tf.int32),
    **{
        f"{side}_{name}": ([None, TRAIL_STEPS], dtype)
        for side in ("first", "second")
        for name, dtype in _STEP_TYPES.items()
    },
)
# Model-written, so that an export holds no text of a user's.
_WARM_UP = {
    "sentence_id": ["1", "1", "1", "2"],
    "source": ["Die Datei ist leer.", "Die Datei ist leer.", "Die Datei ist leer.", "Abbrechen"],
    "text": ["the record is blank", "The record is empty.", "The file is empty.", "Cancel"],
    "worker": ["machine", "first", "", "first"],
    "seconds": [None, 20, 8.5, 2],
    "peer_rating": [2, 4, None, None],
}


def signatures(model: keras.Model) -> dict[str, Signature]:
    sentences = trails.as_tensors(trails.from_frame(pd.DataFrame(_WARM_UP)).sentences)
    pair = {"source": sentences["source"][:1]}
    for side, count in (("first", 3), ("second", 2)):
        pair[f"{side}_count"] = np.array([count], dtype=np.int32)
        for name in _STEP_TYPES:
            pair[f"{side}_{name}"] = np.resize(sentences[name][0], (1, TRAIL_STEPS))
    found = {
        "serving_default": Signature(model, INPUTS, _sentences, sentences),
        "compare": Signature(model.compare, COMPARE_INPUTS, _two_trails, pair),
    }
    if not model.is_version_1:
        checked = sentences | {"faulty": np.zeros_like(sentences["parent"])}
        found["checked"] = Signature(model, CHECKED_INPUTS, _sentences, checked)
    return found


def _sentences(inputs: Tensors) -> Tensors:
    rows, width = tf.unstack(tf.shape(inputs["text"]), num=2)
    count = inputs["count"]
    inputs = after(
        [
            (width <= MAX_VERSIONS, f"text must have at most {MAX_VERSIONS} versions a row"),
            ((count >= 0) & (count <= width), "count must be from 0 to the padded width"),
            bounded(rows, [width, width], "versions × versions"),
        ],
        inputs,
    )
    real = tf.sequence_mask(inputs["count"], width)
    parent = tf.where(real, inputs["parent"], -1)
    in_range = (parent >= -1) & (parent < count[:, None])
    inputs = after(
        [(in_range, "parent must be -1 or an index below count"), _seconds(inputs, "seconds", real)], inputs
    )
    # Among all versions of the batch, a root is its own parent.
    own = tf.reshape(tf.range(rows * width), [rows, width])
    is_root = ~real | (inputs["parent"] < 0)
    parent = tf.reshape(tf.where(is_root, own, own[:, :1] + inputs["parent"]), [-1])
    rooted = tf.gather(tf.reshape(is_root, [-1]), ancestry.roots(parent, tf.gather))
    return after([(rooted, "parent must not form a cycle")], inputs)


def _two_trails(inputs: Tensors) -> Tensors:
    checks = []
    for side in ("first", "second"):
        count = inputs[f"{side}_count"]
        checks.append(
            ((count >= 1) & (count <= TRAIL_STEPS), f"{side}_count must be from 1 to {TRAIL_STEPS}")
        )
        checks.append(_seconds(inputs, f"{side}_seconds", tf.sequence_mask(count, TRAIL_STEPS)))
    return after(checks, inputs)


def _seconds(inputs: Tensors, name: str, real: tf.Tensor) -> tuple[tf.Tensor, str]:
    return ~(real & (inputs[name] < 0)), f"{name} must not be negative; NaN is unknown"
