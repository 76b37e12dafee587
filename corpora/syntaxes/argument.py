"""What every syntax gives."""

from typing import NamedTuple


class Argument(NamedTuple):
    text: str
    # Equal for two spellings of one argument, such as `%s` and `%1$s`.
    key: str
    # The type of value that it takes, or nothing if any will do.
    kind: str = ""
    # Whether only its place in the text says which argument it is.
    by_order: bool = False


class Broken(ValueError):
    """A text cannot be read in its syntax. The message says why."""
