"""How a format refuses some of the texts that it was given to write."""

from collections.abc import Mapping

from configs.errors import UserError


class Unwritable(UserError):
    """Names all the refused texts at once, so that the others can be written at the next try."""

    def __init__(self, reasons: Mapping[str, str]) -> None:
        """`reasons` maps a segment's id to why its text cannot stand in the file."""
        super().__init__("; ".join(f"{name}: {reason}" for name, reason in reasons.items()))
        self.reasons = reasons
