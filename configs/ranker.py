"""The ranker's settings. docs/ranker.md explains each."""

import dataclasses
from typing import Literal

from configs.fields import seed_field, within

# What a ranker that starts from another takes over from it.
OF_THE_START = ("tower", "units", "antisymmetric", "history", "text", "times_and_ratings", "hter_from")
_FROM_A_START: dict[str, object] = {"l2": 100.0, "tower_l2": 100.0}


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
    # A tagger, whose verdicts on a step are further features.
    hter_from: str = "none"
    # A ranker, whose weights the training starts from and is drawn back to.
    start_from: str = "none"

    epochs: int = within(15, 1)
    learning_rate: float = within(0.02, 1e-6, 1)
    l2: float = within(30.0, 0)
    worker_l2: float = within(3.0, 0)
    tower_l2: float = within(30.0, 0)
    # "best" keeps the epoch with the lowest dev loss. "refit" trains once more, on the held-out part too.
    keep: Literal["best", "last", "refit"] = "refit"

    @property
    def has_rules(self) -> bool:
        """Only the paper's networks, with their own head and features, have none."""
        return self.antisymmetric or self.text

    def defaults_after(self, before: "RankerConfig") -> dict[str, object]:
        """A trained start is held to more firmly than zero is."""
        return _FROM_A_START if self.start_from != "none" and before.start_from == "none" else {}

    def unread(self) -> dict[str, str]:
        """Maps each key that this model does not read to the setting that makes it so."""
        unread = (
            {} if self.start_from == "none" else dict.fromkeys(OF_THE_START, f"start_from={self.start_from}")
        )
        if self.tower != "residual_lstm":
            return unread | {"worker_l2": f"tower={self.tower}"}
        return unread if self.workers else unread | {"worker_l2": "workers=false"}


_PAPER = RankerConfig(
    antisymmetric=False, text=False, epochs=30, l2=0.0, worker_l2=0.0, tower_l2=0.0, keep="best"
)

NAMED = {
    "default": RankerConfig(),
    "paper_lstm": dataclasses.replace(_PAPER, tower="lstm", learning_rate=0.01),
    "paper_dnn": dataclasses.replace(_PAPER, tower="dense", learning_rate=0.01),
}
