"""Reads one file of Android resources."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from corpora.localisation import xml_units
from corpora.localisation.apps.android import flaws, folders, texts
from corpora.localisation.apps.entry import Entry
from corpora.localisation.documents import Document
from corpora.localisation.xml_units import Element
from corpora.segments import Flaw

_LIMIT = re.compile(r"CHAR[ _]LIMIT\s*=\s*(\d{1,6})")
_KINDS = {"string": "string", "plurals": "plurals", "string-array": "array", "array": "array"}
NUMBERED = frozenset({"android"})
# Where aapt2 lets several arguments go without numbers, as in `%s of %s`.
UNNUMBERED = NUMBERED | {"unnumbered"}

Name = tuple[str, str]
"""A resource's kind and its name. A string and a plural may have the same name."""


class Place(NamedTuple):
    file: Path
    name: Name
    resource: Element
    # The resource itself, if it is a string.
    item: Element


class Resources(NamedTuple):
    root: Element
    by_name: dict[Name, Element]
    entries: list[Entry]
    flaws: list[Flaw]


def read(document: Document) -> Resources:
    return _parsed(document.path, document.text)


@functools.lru_cache(32)
def _parsed(path: Path, text: str) -> Resources:
    """The sources are read for each language."""
    root, *elements = xml_units.outline(path, xml_units.blocks_of(text), ["resources"], [*_KINDS, "item"])
    found = Resources(root, {}, [], [])
    for element in (element for element in elements if element.parent is root):
        kind = _KINDS.get(element.name, "") if not element.namespace else ""
        if element.name == "item" and element.get("type") == "string":
            kind = "string"
        name = (kind, "|".join(filter(None, [element.get("name"), element.get("product")])))
        entries = list(_entries(path, name, element)) if kind else []
        found.entries.extend(entries)
        if folders.is_for_aapt(path):
            found.flaws.extend(flaws.of_resource(element, kind, entries))
            if kind and name in found.by_name:
                found.flaws.extend(flaws.of_repeat(element, entries, found.by_name[name]))
        if kind:
            found.by_name[name] = element
    return found


def _entries(path: Path, name: Name, resource: Element) -> Iterator[Entry]:
    kind, key = name
    limit = _LIMIT.search(resource.comment)
    is_fixed = resource.get("translatable").lower() == "false" or path.name.startswith("donottranslate")
    is_free = kind != "string" or resource.get("formatted").lower() == "false" or texts.styles(resource)
    for number, item in enumerate([resource] if kind == "string" else resource.all("item")):
        form = item.get("quantity").strip() if kind == "plurals" else ""
        yield Entry(
            key if kind == "string" else f"{key}[{form or number}]",
            "" if texts.reference(item) else texts.read(item).shown,
            item.line,
            Place(path, name, resource, item),
            note=resource.comment,
            max_length=int(limit[1]) if limit else 0,
            formats=UNNUMBERED if is_free or not folders.is_for_aapt(path) else NUMBERED,
            message=f"{key}[]" if form else "",
            form=form,
            array=key if kind == "array" else "",
            translatable=not is_fixed,
        )
