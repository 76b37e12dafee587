"""The signatures of both taggers."""

import functools
from collections.abc import Sequence

import keras
import numpy as np
import tensorflow as tf

from export.signatures import request_checks
from export.signatures.request_checks import Signature, Tensors, specs
from models.pretrained_tagger import PretrainedTagger

INPUTS = specs(source=([None], tf.string), translation=([None], tf.string))
# Model-written, so that an export holds no text of a user's.
_WARM_UP = [
    ("Save the file before you close it.", "Speichern Sie die Akte, bevor Sie sie schließen."),
    ("3 of {count} items were copied 🙂", "已复制 {count} 项中的 3 项 🙂"),
    ("Cancel", ""),
]


def signatures(model: keras.Model) -> dict[str, Signature]:
    returned = ["translation", "source"] if isinstance(model, PretrainedTagger) else ["translation"]
    check = functools.partial(_checked, returned=returned)
    source, translation = np.array(_WARM_UP, dtype=object).T
    example = {"source": source, "translation": translation}
    return {
        "serving_default": Signature(model, INPUTS, check, example),
        "tokenized": Signature(functools.partial(model.call, tokenized=True), INPUTS, check, example),
    }


def _checked(inputs: Tensors, returned: Sequence[str]) -> Tensors:
    """`returned` are the inputs whose words are outputs."""
    checks = []
    for name in returned:
        # A word has at least one character, so this bounds the padded outputs before any is made.
        sizes = tf.pad(tf.strings.length(inputs[name], unit="UTF8_CHAR"), [[0, 1]], constant_values=1)
        checks.append(
            request_checks.bounded(tf.size(inputs[name]), [tf.reduce_max(sizes)], f"the longest {name}")
        )
    return request_checks.after(checks, inputs)
