"""A group, a list or another value that stands where the source has a text."""

import json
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


def plain_values(sources: Sequence[Entry], translations: Sequence[Entry]) -> Iterator[Flaw]:
    """Libraries differ in whether they show a number or a truth value, or fall back on the source."""
    if not (odd := [entry for entry in translations if isinstance(entry.place.node.value, int | float)]):
        return
    with_text = {source.name for source in sources if source.text}
    for entry in odd:
        if entry.name in with_text:
            message = f"{entry.key} holds {json.dumps(entry.place.node.value)}, where its source has a text"
            yield Flaw(entry.line, entry.key, "file", message, sure=False)
