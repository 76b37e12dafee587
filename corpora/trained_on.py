"""Remembers which rows a model was trained on, as hashes, so that it is never judged on them."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

# Among a million trained rows, one new row in a million is taken for one of them.
_BYTES = 5

Texts = tuple[str, str]
"""A source and its translation."""


def hashes(rows: Iterable[Texts]) -> np.ndarray:
    """White space does not count, so a row is known in raw and in tokenized form."""
    spelled = ("\0".join("".join(text.split()) for text in row).encode() for row in rows)
    return np.array([hashlib.blake2b(row, digest_size=_BYTES).digest() for row in spelled], f"S{_BYTES}")


def write(known: np.ndarray, path: Path) -> None:
    path.write_bytes(np.unique(known).tobytes())


def read(path: Path) -> np.ndarray:
    """A model of format version 1 has no such file, and nothing is known of it."""
    return np.frombuffer(path.read_bytes() if path.exists() else b"", f"S{_BYTES}")
