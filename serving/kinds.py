"""The one table from a kind of model to the parts that serve and judge it."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from configs.errors import UserError
from configs.reading import Reading
from serving.clients.base import Client
from serving.clients.ranker import RankerClient
from serving.clients.tagger import TaggerClient
from serving.evaluation.bootstrap import Judged
from serving.evaluation.ranking import JudgedTrails
from serving.evaluation.tagging import LabelledCorpus
from serving.runners.runner import DEFAULT_SIGNATURE, Runner


class Labelled(Protocol):
    """The rows of a user's data that a model can be judged on."""

    @property
    def name(self) -> str: ...

    @property
    def unit(self) -> str: ...

    def __len__(self) -> int: ...

    def without(self, known: np.ndarray) -> "Labelled":
        """Leaves out the rows that have one of these hashes."""

    def judge(self, client: Any, ignore_case: bool = False) -> Judged: ...

    def slices(self) -> Iterable[tuple[str, np.ndarray]]:
        """Yields the name of each slice, and which rows are in it."""


class Kind(NamedTuple):
    # A signature that only models of this kind have.
    signature: str
    client: type[Client]
    # Takes the names of the data and of any votes.
    read_labelled: Callable[[str | Path, str | None, Reading], Labelled]
    # The module with its steps on Beam, which is an optional extra.
    beam_steps: str


KINDS = {
    "tagger": Kind("tokenized", TaggerClient, LabelledCorpus.read, "serving.batch.tagging"),
    "ranker": Kind("compare", RankerClient, JudgedTrails.read, "serving.batch.ranking"),
}


def kind_of(runner: Runner) -> str:
    for name, kind in KINDS.items():
        if {kind.signature, DEFAULT_SIGNATURE} <= runner.signatures.keys():
            return name
    raise UserError(f"{runner.name}: is no {' and no '.join(KINDS)}. Give a model that postedit exported.")
