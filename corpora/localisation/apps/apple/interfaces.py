"""The texts of storyboards, nibs and intent definitions, under the keys that their `.strings` files use."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path

from corpora.localisation import xml_units
from corpora.localisation.apps.apple import plists
from corpora.localisation.apps.entry import Entry
from corpora.localisation.documents import Document
from corpora.localisation.xml_units import Element

ENDINGS = (".storyboard", ".xib", ".intentdefinition")
_PROPERTY = re.compile(
    "(?:alternate|footer|header)Title|label|paletteLabel|placeholder(?:String)?|prompt|text|title|toolTip"
)
_ACCESSIBILITY = {"label": "accessibilityLabel", "hint": "accessibilityHint"}


def entries(document: Document) -> list[Entry]:
    if document.path.suffix == ".intentdefinition":
        return list(_of_intents(plists.root(document)))
    return _of_interface(document.path, document.text)


@functools.lru_cache(64)
def _of_interface(path: Path, text: str) -> list[Entry]:
    """The same file is the source of each language."""
    found = []
    for element in xml_units.outline(path, xml_units.blocks_of(text), ["document"], ["string"]):
        owner = next((above.get("id") for above in element.lineage() if above.get("id")), "")
        for name, value in _properties(element) if owner else ():
            found.append(Entry(f"{owner}.{name}", value, element.line, None))
    return found


def _properties(element: Element) -> Iterator[tuple[str, str]]:
    key = element.get("key")
    if element.name == "string":
        is_own = element.parent and element.parent.get("id")
        if is_own and _PROPERTY.fullmatch(key) and not element.get("base64-UTF8"):
            yield key, element.text
    elif element.get("id"):
        yield from ((name, text) for name, text in element.attributes.items() if _PROPERTY.fullmatch(name))
    elif element.name == "accessibility":
        yield from ((own, element.get(name)) for name, own in _ACCESSIBILITY.items() if element.get(name))
    elif element.name == "state" and element.get("title"):
        yield f"{key}Title", element.get("title")
    elif key and element.get("title"):
        yield f"{key}.title", element.get("title")


def _of_intents(root: Element) -> Iterator[Entry]:
    """Beside a text such as `INIntentTitle` stands its key, as `INIntentTitleID`."""
    for holder in xml_units.descendants(root):
        texts = plists.texts(holder)
        for name, text in texts.items():
            if key := texts.get(f"{name}ID"):
                yield Entry(key, text, holder.line, None)
