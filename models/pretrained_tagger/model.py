"""The tagger on a pretrained encoder. It also tags gaps and source words."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import keras
import tensorflow as tf

from configs.tagger import TaggerConfig
from models.pretrained_tagger import windows
from models.pretrained_tagger.edit_heads import WORD_FEATURES, Heads, gaps_of
from models.pretrained_tagger.offsets import Offsets
from models.pretrained_tagger.pieces import PieceCutter, Pieces
from models.pretrained_tagger.reader import READING_WIDTH, Reader
from models.pretrained_tagger.transformer import Shape, Transformer
from models.tagging.cost_sensitive import CostSensitiveHead
from models.tagging.outputs import word_outputs
from models.text.words import Words, split_words

TAGGED = ("word", "gap", "source")


@keras.saving.register_keras_serializable("postedit")
class PretrainedTagger(keras.Model):
    """Takes `{"source": [B], "translation": [B]}` and returns the outputs of the export's signatures.

    Args:
        backbone_sha256: identifies the pretrained weights, which the learned ones need.
    """

    def __init__(
        self, config: TaggerConfig, shape: Shape, backbone_sha256: str, merged: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.settings, self.backbone_sha256 = config, backbone_sha256
        self.cutter = PieceCutter()
        self.transformer = Transformer(shape, config.layers, config.adapted_layers, config.lora_rank, merged)
        self.reader, self.heads = Reader(shape.width), Heads()
        self.head = CostSensitiveHead(config.structure, WORD_FEATURES)
        self.offsets = Offsets(2 * shape.width)
        # The slopes of the logistic regressions for TAGGED, and then for HTER.
        self.slopes = self.add_weight((len(TAGGED) + 1,), "ones", trainable=False, name="slopes")
        self.built = True

    @property
    def encoder_variables(self) -> list[keras.Variable]:
        """All that the encoder's training sets."""
        return [*self.transformer.trainable_variables, *self.reader.variables, *self.heads.variables]

    @property
    def learned_variables(self) -> list[keras.Variable]:
        """All but the backbone's own."""
        return [*self.encoder_variables, *self.head.variables, *self.offsets.variables, self.slopes]

    def call(self, inputs: Mapping[str, tf.Tensor], tokenized: bool = False) -> dict[str, tf.Tensor]:
        source, words = (split_words(inputs[name], tokenized) for name in ("source", "translation"))
        return self.decide(source, words, self.encode(source, words))

    def cover(self, pieces: Pieces, source_pieces: Pieces) -> windows.Windows:
        return windows.cover(
            pieces, source_pieces, min(self.settings.window, self.transformer.shape.positions)
        )

    def encode(self, source: Words, words: Words) -> dict[str, tf.Tensor]:
        """Returns the heads' outputs, and what `decide` needs of each segment. Training caches this."""
        pieces, source_pieces = self.cutter.cut(words), self.cutter.cut(source)
        readings = windows.read_in_chunks(
            self.cover(pieces, source_pieces), lambda chunk: self._read(chunk)[0], READING_WIDTH
        )
        profile = tf.concat([self._mean_embedding(side) for side in (pieces, source_pieces)], axis=1)
        return self.heads.judge(readings, words, pieces, source, source_pieces) | {
            "profile": profile,
            "pieces": pieces.lengths + source_pieces.lengths,
            "shortfall": tf.nn.relu(1 - tf.cast(pieces.lengths / source_pieces.lengths, tf.float32)),
        }

    def encode_to_learn(self, source: Words, words: Words, dtype: tf.DType) -> dict[str, tf.Tensor]:
        """Returns the heads' outputs, and as `match` [M] the translated word most like each source word."""

        def read(chunk: windows.Chunk) -> tf.Tensor:
            readings, best = self._read(chunk, dtype)
            return tf.concat([readings, tf.cast(best, tf.float32)[..., None]], axis=-1)

        pieces, source_pieces = self.cutter.cut(words), self.cutter.cut(source)
        rows = windows.read_at_once(self.cover(pieces, source_pieces), read)
        best = tf.cast(tf.gather(rows[:, -1], tf.size(pieces.ids) + source_pieces.first), tf.int32)
        match = tf.searchsorted(pieces.last, best)
        return self.heads.judge(rows[:, :-1], words, pieces, source, source_pieces) | {
            "match": tf.where(best < 0, -1, match)
        }

    def decide(self, source: Words, words: Words, encoded: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        """Turns what `encode` gave into tags, probabilities and HTER."""
        shifts, intercepts = self.offsets(encoded["profile"], encoded["pieces"])
        slopes = tf.convert_to_tensor(self.slopes)
        gaps, scores, probability = gaps_of(words), {}, {}
        for i, (name, places) in enumerate(zip(TAGGED, (words, gaps, source), strict=True)):
            own = (self.head(encoded[name]) if name == "word" else encoded[name]) + tf.gather(
                shifts[:, i], places.row
            )
            scores[name] = words.unpadded(self.head.decode(words.padded(own))) if name == "word" else own
            probability[name] = tf.sigmoid(slopes[i] * scores[name] + tf.gather(intercepts[:, i], places.row))
        hter = tf.sigmoid(slopes[-1] * encoded["hter"] + intercepts[:, -1])
        # The head rates a cut-off translation as if the rest of it were flawless, which can rank it above a
        # whole one. Where a gap is nearly certain, the shortfall in length adds to HTER.
        surest_gap = tf.math.unsorted_segment_max(probability["gap"], gaps.row, tf.size(gaps.lengths))
        hter += (1 - hter) * surest_gap**2 * encoded["shortfall"]
        outputs = word_outputs(source, words, scores["word"], probability["word"], hter)
        for name, places in (("gap", gaps), ("source", source)):
            outputs[f"{name}_tags"] = places.padded(tf.cast(scores[name] > 0, tf.int32))
            outputs[f"{name}_bad_probability"] = places.padded(probability[name])
        return outputs | {
            "source_length": source.lengths,
            "source_words": source.padded(source.text),
            "source_starts": source.padded(source.starts),
            "source_ends": source.padded(source.ends),
        }

    def _read(self, chunk: windows.Chunk, dtype: tf.DType = tf.float32) -> tuple[tf.Tensor, tf.Tensor]:
        return self.reader.read(self.transformer.encode(chunk.ids, chunk.real, dtype), chunk)

    def _mean_embedding(self, pieces: Pieces) -> tf.Tensor:
        table = self.transformer.embeddings.value
        return tf.cast(tf.sparse.segment_mean(table, pieces.ids, pieces.row), tf.float32)

    def get_config(self) -> dict[str, Any]:
        return {
            "config": dataclasses.asdict(self.settings),
            "shape": dataclasses.asdict(self.transformer.shape),
            "backbone_sha256": self.backbone_sha256,
            "merged": self.transformer.merged,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "PretrainedTagger":
        settings, shape = TaggerConfig(**config["config"]), Shape(**config["shape"])
        return cls(settings, shape, config["backbone_sha256"], config["merged"])
