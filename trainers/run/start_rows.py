"""The rows that a training inherits from the model that it starts from."""

import numpy as np

from corpora import trained_on
from serving import locations


def rows_of_start(start_from: str) -> np.ndarray:
    """Returns the hashes of the rows that the start was trained on."""
    if start_from == "none":
        return trained_on.hashes([])
    return trained_on.read(locations.trained_on_file(start_from))
