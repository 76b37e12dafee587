"""What a client needs of whatever runs its model."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from corpora import trained_on

DEFAULT_SIGNATURE = "serving_default"

Arrays = dict[str, np.ndarray]
Predict = Callable[[str, Mapping[str, np.ndarray]], Arrays]


class Runner:
    name: str
    # The SignatureDefs, by name.
    signatures: Mapping[str, Any]
    # The most rows of one request.
    most_rows = 512

    @property
    def outputs(self) -> set[str]:
        return set(self.signatures[DEFAULT_SIGNATURE].outputs)

    def predict(self, signature: str, inputs: Mapping[str, np.ndarray]) -> Arrays:
        raise NotImplementedError

    def job(self) -> Predict:
        """Returns a `predict` whose answers all come from one version of the model."""
        return self.predict

    def rows_trained_on(self) -> np.ndarray:
        """Returns their hashes, where they are known."""
        return trained_on.hashes([])

    def close(self) -> None:
        """Frees any session or connection."""
