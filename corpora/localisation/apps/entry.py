"""One string of a file that holds one language."""

from typing import Any, NamedTuple


class Entry(NamedTuple):
    key: str
    text: str
    line: int
    # Whatever its format needs to write it again.
    place: Any
    note: str = ""
    max_length: int = 0
    formats: frozenset[str] = frozenset()
    # A plural form has the key of its whole message, and its category.
    message: str = ""
    form: str = ""
    draft: bool = False
    ordinal: bool = False
    # The key of the array that it is an item of.
    array: str = ""
    # A source may say that it is not to be translated.
    translatable: bool = True

    @property
    def name(self) -> str:
        """The key that all the forms of a plural share."""
        return self.message or self.key
