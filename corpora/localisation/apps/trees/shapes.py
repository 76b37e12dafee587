"""A group or a list that stands where the source has a text."""

from collections.abc import Iterator, Sequence

from corpora.localisation.apps.entry import Entry
from corpora.segments import Flaw

# These hand the program whatever stands under a key. Other libraries fall back on the source.
_RETURN_GROUPS = frozenset({"i18next", "rails", "laravel"})


def flaws(sources: Sequence[Entry], translations: Sequence[Entry]) -> Iterator[Flaw]:
    """A plural in place of a plain text has that text's name, and is no such fault."""
    names = {entry.name for entry in translations}
    lacking = {
        source.place.path: source
        for source in sources
        if source.text and not source.form and source.name not in names and source.formats & _RETURN_GROUPS
    }
    for entry in translations:
        path = entry.place.path
        for depth in range(1, len(path)):
            if source := lacking.pop(path[:depth], None):
                message = f"{source.key} holds a group or a list, where the program expects a text"
                yield Flaw(entry.line, source.key, "file", message)
