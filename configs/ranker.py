"""The ranker's settings. docs/ranker.md explains each."""

import dataclasses
from typing import Literal

from configs.fields import seed_field, within


@dataclasses.dataclass(frozen=True)
class RankerConfig:
    seed: int = seed_field()
    held_out: float = within(0.1, 0.01, 0.5)
    split_by: Literal["source", "document"] = "source"

    # "residual_lstm" hands the last step to the head beside the LSTM's state, and embeds workers.
    tower: Literal["dense", "lstm", "residual_lstm"] = "residual_lstm"
    units: int = within(10, 1, 1024)
    antisymmetric: bool = True

    # What a step reads.
    history: bool = True
    text: bool = True
    workers: bool = True
    times_and_ratings: bool = True
    # A tagger, whose predicted HTER is one more feature.
    hter_from: str = "none"

    epochs: int = within(15, 1)
    learning_rate: float = within(0.02, 1e-6, 1)
    l2: float = within(30.0, 0)
    worker_l2: float = within(3.0, 0)
    tower_l2: float = within(30.0, 0)
    # "best" keeps the epoch with the lowest dev loss. "refit" trains once more, on the held-out part too.
    keep: Literal["best", "last", "refit"] = "refit"

    def defaults_after(self, before: "RankerConfig") -> dict[str, object]:
        """No setting of the ranker brings others with it."""
        return {}

    def unread(self) -> dict[str, str]:
        """Maps each key that this model does not read to the setting that makes it so."""
        if self.tower != "residual_lstm":
            return {"worker_l2": f"tower={self.tower}"}
        return {} if self.workers else {"worker_l2": "workers=false"}


_PAPER = RankerConfig(
    antisymmetric=False, text=False, epochs=30, l2=0.0, worker_l2=0.0, tower_l2=0.0, keep="best"
)

NAMED = {
    "default": RankerConfig(),
    "paper_lstm": dataclasses.replace(_PAPER, tower="lstm", learning_rate=0.01),
    "paper_dnn": dataclasses.replace(_PAPER, tower="dense", learning_rate=0.01),
}
