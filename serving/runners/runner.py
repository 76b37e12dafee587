"""What a client needs of whatever runs its model."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np

Arrays = dict[str, np.ndarray]


class Model(Protocol):
    name: str

    @property
    def kind(self) -> str: ...

    @property
    def tags_source(self) -> bool:
        """Whether it is a pretrained tagger, which also tags gaps and source words."""

    def predict(self, signature: str, inputs: Mapping[str, np.ndarray]) -> Arrays: ...

    def close(self) -> None: ...
