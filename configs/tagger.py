"""The tagger's settings. docs/tagger.md explains each."""

import dataclasses
from typing import Literal

from configs.fields import seed_field, within

_OF_ANY_ENCODER = ("encoder_epochs", "encoder_learning_rate")
_OF_CONVOLUTIONS = ("embedding_size", "embed_from", "units", "dropout")
_OF_PRETRAINED = (
    "backbone",
    "start_from",
    "layers",
    "adapted_layers",
    "lora_rank",
    "window",
    "batch_pieces",
    "encoder_steps",
    "bfloat16",
    "head_segments",
    "dev_segments",
)


@dataclasses.dataclass(frozen=True)
class TaggerConfig:
    seed: int = seed_field()
    held_out: float = within(0.1, 0.01, 0.5)
    ignore_case: bool = False

    # What is learned from the training text before any weights.
    folds: int = within(10, 2, 100)
    word_classes: int = within(48, 2, 1000)
    sample_words: int = within(1_500_000, 100)

    # "none" gives the head the paper's 22 observed features.
    encoder: Literal["none", "convolutional", "pretrained"] = "convolutional"
    embedding_size: int = within(16, 1, 1024)
    embed_from: int = within(100, 1)
    units: int = within(48, 1, 1024)
    dropout: float = within(0.3, 0, 0.9)
    encoder_epochs: int = within(6, 1)
    encoder_learning_rate: float = within(0.003, 1e-6, 1)

    # The pretrained encoder.
    backbone: str = "sentence-transformers/LaBSE"
    start_from: str = "auto"
    layers: int = within(10, 1, 100)
    adapted_layers: int = within(8, 0, 100)
    lora_rank: int = within(32, 1, 256)
    window: int = within(512, 32, 512)
    batch_pieces: int = within(800, 32)
    encoder_steps: int = within(1200, 1)
    bfloat16: bool = True
    head_segments: int = within(2500, 10)
    dev_segments: int = within(1000, 10)

    # Algorithm 1. One iteration is exact imitation, and the "zero_one" loss is DAGGER.
    iterations: int = within(6, 1)
    # The first policy is the encoder's own output, and not the expert.
    warm_start: bool = True
    beta: float = within(1.0, 0, 1)
    loss: Literal["zero_one", "sentence_f1_mult", "corpus_f1_mult", "corpus_mcc"] = "corpus_f1_mult"
    structure: Literal["none", "previous", "bigram", "all"] = "all"
    metric: Literal["f1_mult", "mcc"] = "f1_mult"
    tune_threshold: bool = True

    # The cost-sensitive classifier.
    head_epochs: int = within(2, 1)
    head_learning_rate: float = within(0.05, 1e-6, 1)
    l2: float = within(2.0, 0)

    def defaults_after(self, before: "TaggerConfig") -> dict[str, object]:
        """Returns the values that come with a change of encoder."""
        usual = NAMED["encoder" if self.encoder == "pretrained" else "default"]
        return {key: getattr(usual, key) for key in _OF_ANY_ENCODER} if self.encoder != before.encoder else {}

    def unread(self) -> dict[str, str]:
        """Maps each key that this model does not read to the setting that makes it so."""
        keys = {
            "none": (*_OF_ANY_ENCODER, "warm_start", *_OF_CONVOLUTIONS, *_OF_PRETRAINED),
            "convolutional": _OF_PRETRAINED,
            "pretrained": (*_OF_CONVOLUTIONS, "folds", "word_classes", "sample_words"),
        }[self.encoder]
        return dict.fromkeys(keys, f"encoder={self.encoder}")


NAMED = {
    "default": TaggerConfig(),
    "paper": TaggerConfig(encoder="none", iterations=10, loss="sentence_f1_mult", tune_threshold=False),
    "encoder": TaggerConfig(encoder="pretrained", encoder_epochs=2, encoder_learning_rate=0.0007),
}
