"""A browser extension's messages, each of which defines its own placeholders in every language."""

import re
from collections.abc import Iterator, Sequence

from corpora.localisation import path_patterns
from corpora.localisation.apps.entry import Entry
from corpora.localisation.apps.trees.node import Node
from corpora.localisation.documents import Document
from corpora.segments import Flaw

_NAME = re.compile(r"\$([A-Za-z0-9_@]+)\$")
_ARGUMENT = re.compile(r"\$[1-9]")


def is_its(document: Document) -> bool:
    if path_patterns.whole(document.path).parent.parent.name == "_locales":
        return True
    return path_patterns.syntax_for(document.path, document.reading) == "webextension"


def needed(source: Entry, text: str) -> Node | None:
    """Returns the source's placeholders, if a translation with this text must define them too."""
    if "webextension" in source.formats and _NAME.search(text):
        return source.place.parent.members.get("placeholders")
    return None


def flaws(document: Document, sources: Sequence[Entry], translations: Sequence[Entry]) -> Iterator[Flaw]:
    if not is_its(document):
        return
    by_key = {source.key: source for source in sources}
    for entry in translations:
        for message in _faults(entry, by_key.get(entry.key)):
            yield Flaw(entry.line, entry.key, "file", message)


def _faults(entry: Entry, source: Entry | None) -> Iterator[str]:
    ours, theirs = _contents(entry), _contents(source) if source else {}
    for name in dict.fromkeys(_NAME.findall(entry.text)):
        own, original = ours.get(name.lower()), theirs.get(name.lower())
        # A name that the source does not have is for the rule `placeholder` to report.
        if source and f"${name.lower()}$" not in source.text.lower():
            continue
        if own is None:
            yield f"${name}$ is not among the message's placeholders, so the browser refuses the extension"
        elif original is not None and set(_ARGUMENT.findall(own)) != set(_ARGUMENT.findall(original)):
            yield f"${name}$ has the content {own!r}, and in the source {original!r}"


def _contents(entry: Entry) -> dict[str, str]:
    """Browsers match the names in any case."""
    listed = entry.place.parent.at("placeholders").members
    return {
        name.lower(): node.at("content").text for name, node in listed.items() if "content" in node.members
    }
