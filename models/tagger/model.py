"""The tagger: from plain text to a tag and a probability for each word, and HTER for each segment."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import keras
import tensorflow as tf

from configs.tagger import TaggerConfig
from models.tagger import convolutions, word_features
from models.tagging.cost_sensitive import CostSensitiveHead
from models.tagging.outputs import logistic, word_outputs
from models.text.table import Table
from models.text.words import Words, split_words

SEGMENT_SUMMARIES = 4


@keras.saving.register_keras_serializable("postedit")
class Tagger(keras.Model):
    """Takes `{"source": [B], "translation": [B]}` and returns the outputs of the export's signatures.

    Example:

    ```python
    tagger = keras.saving.load_model("runs/tagger/model.keras")
    tagger({"source": tf.constant(["Open the file."]), "translation": tf.constant(["Öffne die Akte."])})
    ```
    """

    kind = "tagger"

    def __init__(self, config: TaggerConfig, tables: Mapping[str, Table], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.settings = config
        self.tables = dict(sorted(tables.items()))
        self.encoder = None if config.encoder == "none" else convolutions.ConvolutionalEncoder(config)
        self.head = CostSensitiveHead(config.structure, None if self.encoder is None else convolutions.WIDTH)
        # Slopes, and then an intercept, of two logistic regressions.
        self.calibration = self.add_weight((2,), "zeros", trainable=False, name="calibration")
        self.hter_fit = self.add_weight((SEGMENT_SUMMARIES + 1,), "zeros", trainable=False, name="hter_fit")
        self.built = True

    def word_inputs(self, source: Words, words: Words) -> dict[str, tf.Tensor]:
        """Returns all that the trained layers read, with a row for each word. Training caches this."""
        observed = word_features.observe(self.tables, source, words)
        if self.encoder is None:
            return {"indicators": word_features.indicators(observed)}
        return word_features.encoder_inputs(observed, self.tables["edits"])

    def call(self, inputs: Mapping[str, tf.Tensor], tokenized: bool = False) -> dict[str, tf.Tensor]:
        source, words = (split_words(inputs[name], tokenized) for name in ("source", "translation"))
        scores = self.scores(source, words)
        probability = logistic(scores[:, None], self.calibration)
        hter = logistic(summarise(words, probability), self.hter_fit)
        return word_outputs(source, words, scores, probability, hter)

    def scores(self, source: Words, words: Words) -> tf.Tensor:
        """Returns the head's score [N] of each word along the greedy path."""
        inputs = self.word_inputs(source, words)
        if self.encoder is None:
            features = inputs["indicators"]
        else:
            features = self.encoder(inputs["ids"], inputs["numbers"], words.row, training=False)
        return words.unpadded(self.head.decode(words.padded(self.head(features))))

    def get_config(self) -> dict[str, Any]:
        shapes = {name: [table.size, table.width] for name, table in self.tables.items()}
        return {"config": dataclasses.asdict(self.settings), "tables": shapes}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "Tagger":
        tables = {name: Table(*shape) for name, shape in config["tables"].items()}
        return cls(TaggerConfig(**config["config"]), tables)


def summarise(words: Words, probability: tf.Tensor) -> tf.Tensor:
    """Returns [B, SEGMENT_SUMMARIES], from which HTER is predicted. The first is the logit of the mean."""
    mean = tf.clip_by_value(words.mean(probability), 1e-4, 1 - 1e-4)
    spread = words.mean(tf.abs(probability - tf.gather(mean, words.row)))
    length = tf.math.log(tf.cast(words.lengths, tf.float32) + 1)
    return tf.stack([tf.math.log(mean / (1 - mean)), mean, spread, length / 4], axis=1)
