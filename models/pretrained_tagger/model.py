"""The tagger on a pretrained encoder. It also tags gaps and source words, and finds errors of meaning."""

import dataclasses
from collections.abc import Mapping
from typing import Any, Self

import keras
import tensorflow as tf

from configs.tagger import TaggerConfig
from models.pretrained_tagger import windows
from models.pretrained_tagger.blocks import Shape
from models.pretrained_tagger.decisions import TAGGED, Decisions
from models.pretrained_tagger.edit_heads import WORD_FEATURES, EditHeads, gaps_of
from models.pretrained_tagger.error_heads import ErrorHeads
from models.pretrained_tagger.pieces import Pieces
from models.pretrained_tagger.reader import READING_WIDTH, Context, Reader, Side
from models.pretrained_tagger.sentence_pieces import SentencePieceCutter
from models.pretrained_tagger.transformer import Transformer
from models.pretrained_tagger.word_pieces import WordPieceCutter
from models.tagging.cost_sensitive import CostSensitiveHead
from models.tagging.outputs import word_outputs
from models.text.words import Words, split_words
from models.weight_names import named_weights


@keras.saving.register_keras_serializable("postedit", "PretrainedTagger2")
class PretrainedTagger(keras.Model):
    """Takes `{"source": [B], "translation": [B]}` and returns the outputs of the export's signatures.

    Args:
        backbone_sha256: identifies the pretrained weights, which the learned ones need.
        merged: whether the encoder's kernels hold LoRA's changes, as they do once training is over.
        finds_errors: whether the error heads have been trained, and so have outputs.
        encoder_of: a tagger whose tokenizer and encoder this one takes over, with no copy.

    Example:

    ```python
    tagger = keras.saving.load_model("runs/client/model.keras")
    texts = {"source": tf.constant(["Log out"]), "translation": tf.constant(["Anmelden"])}
    tagger(texts)["error_probability"]
    ```
    """

    kind = "tagger"

    def __init__(
        self,
        config: TaggerConfig,
        shape: Shape,
        backbone_sha256: str = "",
        merged: bool = False,
        finds_errors: bool = False,
        encoder_of: "PretrainedTagger | None" = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.settings, self.backbone_sha256, self.finds_errors = config, backbone_sha256, finds_errors
        if encoder_of is None:
            self.cutter = WordPieceCutter(shape.word_pieces) if shape.word_pieces else SentencePieceCutter()
            self.transformer = Transformer(
                shape, config.layers, config.adapted_layers, config.lora_rank, merged
            )
        else:
            self.cutter, self.transformer = encoder_of.cutter, encoder_of.transformer
        self.reader, self.heads = Reader(shape.width), EditHeads()
        self.head = CostSensitiveHead(config.structure, WORD_FEATURES)
        self._add_later_layers(shape)
        self.built = True

    def _add_later_layers(self, shape: Shape) -> None:
        """Adds those in which format version 1 differs."""
        self.context, self.error_heads, self.decisions = Context(shape.width), ErrorHeads(), Decisions()

    def learned_weights(self) -> dict[str, keras.Variable]:
        """Returns all but the backbone's own weights, by name."""
        return {
            name: variable
            for name, variable in named_weights(self).items()
            if variable.trainable or not name.startswith(("transformer", "cutter"))
        }

    def encoder_weights(self) -> dict[str, keras.Variable]:
        """Returns those that the encoder's training sets."""
        weights = self.learned_weights().items()
        return {name: variable for name, variable in weights if not name.startswith(("head/", "decisions/"))}

    def call(self, inputs: Mapping[str, tf.Tensor], tokenized: bool = False) -> dict[str, tf.Tensor]:
        source, words = (split_words(inputs[name], tokenized) for name in ("source", "translation"))
        return self.decide(source, words, self.encode(source, words))

    def cover(self, pieces: Pieces, source_pieces: Pieces) -> windows.Windows:
        return windows.cover(
            pieces, source_pieces, min(self.settings.window, self.transformer.shape.positions)
        )

    def encode(self, source: Words, words: Words, dtype: tf.DType = tf.float32) -> dict[str, tf.Tensor]:
        """Returns the heads' logits. Training caches this."""
        pieces, source_pieces = self.cutter.cut(words), self.cutter.cut(source)
        readings = windows.read_in_chunks(
            self.cover(pieces, source_pieces), lambda chunk: self._read(chunk, dtype)[0], READING_WIDTH
        )
        ours, theirs = tf.split(readings, [tf.size(pieces.ids), -1])
        return self._judge(Side(words, pieces, ours), Side(source, source_pieces, theirs))

    def encode_to_learn(self, source: Words, words: Words, dtype: tf.DType) -> dict[str, tf.Tensor]:
        """Returns the heads' logits, and as `match` [M] the translated word most like each source word."""

        def read(chunk: windows.Chunk) -> tf.Tensor:
            readings, best = self._read(chunk, dtype)
            return tf.concat([readings, tf.cast(best, tf.float32)[..., None]], axis=-1)

        pieces, source_pieces = self.cutter.cut(words), self.cutter.cut(source)
        rows = windows.read_at_once(self.cover(pieces, source_pieces), read)
        ours, theirs = tf.split(rows, [tf.size(pieces.ids), -1])
        best = tf.cast(tf.gather(theirs[:, -1], source_pieces.first), tf.int32)
        logits = self._judge(Side(words, pieces, ours[:, :-1]), Side(source, source_pieces, theirs[:, :-1]))
        return logits | {"match": tf.where(best < 0, -1, tf.searchsorted(pieces.last, best))}

    def decide(self, source: Words, words: Words, encoded: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        """Turns what `encode` gave into the outputs."""
        gaps, scores, probability = gaps_of(words), {}, {}
        for name, places in zip(TAGGED, (words, gaps, source), strict=True):
            shift = tf.gather(self.decisions.shift(name, encoded), places.row)
            if name == "word":
                scores[name] = words.unpadded(
                    self.head.decode(words.padded(self.head(encoded[name]) + shift))
                )
            else:
                scores[name] = encoded[name] + shift
            probability[name] = self.decisions.probability(name, scores[name], places.row, encoded)
        hter = self.decisions.hter(encoded, gaps.max(probability["gap"]))
        outputs = word_outputs(source, words, scores["word"], probability["word"], hter)
        for name, places in (("gap", gaps), ("source", source)):
            outputs[f"{name}_tags"] = places.padded(tf.cast(scores[name] > 0, tf.int32))
            outputs[f"{name}_bad_probability"] = places.padded(probability[name])
        if self.finds_errors:
            outputs |= self.decisions.errors(source, words, encoded)
        return outputs | {
            "source_length": source.lengths,
            "source_words": source.padded(source.text),
            "source_starts": source.padded(source.starts),
            "source_ends": source.padded(source.ends),
        }

    def _read(self, chunk: windows.Chunk, dtype: tf.DType) -> tuple[tf.Tensor, tf.Tensor]:
        middle, top = self.transformer(chunk, dtype=dtype)
        readings, best = self.reader(top, chunk)
        return self.context(readings, middle, chunk), best

    def _judge(self, translation: Side, source: Side) -> dict[str, tf.Tensor]:
        size = tf.cast(translation.pieces.lengths + source.pieces.lengths, tf.float32)
        return self.heads(translation, source) | self.error_heads(translation, source) | {"pieces": size}

    def get_config(self) -> dict[str, Any]:
        return {
            "config": dataclasses.asdict(self.settings),
            "shape": dataclasses.asdict(self.transformer.shape),
            "backbone_sha256": self.backbone_sha256,
            "merged": self.transformer.merged,
            "finds_errors": self.finds_errors,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        others = {key: value for key, value in config.items() if key not in ("config", "shape")}
        return cls(TaggerConfig(**config["config"]), Shape(**config["shape"]), **others)
