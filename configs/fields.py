"""Dataclass fields that carry their own range."""

import dataclasses
import math
from typing import Any


def within(default: float, low: float, high: float = math.inf) -> Any:
    """Returns a field whose values `configs.loading` accepts from `low` to `high`, both included."""
    return dataclasses.field(default=default, metadata={"range": (low, high)})


def seed_field() -> Any:
    return within(0, 0, 2**31 - 1)
