"""Property lists in XML, with the place of every value."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from configs.errors import UserError
from corpora.localisation import xml_units
from corpora.localisation.apps import xml_documents
from corpora.localisation.documents import Document, Edit
from corpora.localisation.xml_units import Element


def root(document: Document) -> Element:
    return _root(document.path, document.text)


@functools.lru_cache(8)
def _root(path: Path, text: str) -> Element:
    _, *inner = xml_units.outline(path, xml_units.blocks_of(text), ["plist"], ["dict"])
    if [element.name for element in inner] != ["dict"]:
        raise UserError(f"{path}, line 1: <plist> does not hold one <dict> and nothing else. Mend it.")
    for element in (inner[0], *xml_units.descendants(inner[0])):
        if element.name == "dict" and (stray := _out_of_turn(element)):
            problem = f"<{stray.name}> is out of place. Give each <key> one value, and nothing between"
            raise UserError(f"{path}, line {stray.line}: {problem}.")
    return inner[0]


def _out_of_turn(holder: Element) -> Element | None:
    children = holder.children
    strays = [child for i, child in enumerate(children) if (child.name == "key") == (i % 2 == 1)]
    strays += children[-1:] if len(children) % 2 else []
    strays += [inner for child in children if child.name in ("key", "string") for inner in child.children]
    return strays[0] if strays else holder if holder.own_text.strip() else None


def members(holder: Element) -> list[tuple[str, Element]]:
    children = holder.children if holder.name == "dict" else []
    return [(key.text, value) for key, value in zip(children[::2], children[1::2], strict=True)]


def texts(holder: Element) -> dict[str, str]:
    return {key: value.text for key, value in members(holder) if value.name == "string"}


def insertions(document: Document, new: Iterable[tuple[Sequence[str], str]]) -> Iterator[Edit]:
    """Puts each text at its path, unless something is there already."""
    tree: dict[str, Any] = {}
    for path, text in new:
        holder = tree
        for key in path[:-1]:
            holder = holder.setdefault(key, {})
        holder[path[-1]] = text
    return _merged(document, root(document), tree)


def _merged(document: Document, holder: Element, tree: dict[str, Any]) -> Iterator[Edit]:
    present = dict(members(holder))
    for key, value in tree.items():
        if key in present and present[key].name == "dict" and isinstance(value, dict):
            yield from _merged(document, present[key], value)
    if lines := _lines(document, {key: value for key, value in tree.items() if key not in present}):
        yield xml_documents.extended(document, holder, lines, next(iter(holder.children), None))


def _lines(document: Document, tree: dict[str, Any]) -> list[str]:
    lines = []
    for key, value in tree.items():
        lines.append(f"<key>{xml_documents.escaped(document, key)}</key>")
        if isinstance(value, dict):
            lines += ["<dict>", *(f"\t{line}" for line in _lines(document, value)), "</dict>"]
        else:
            lines.append(f"<string>{xml_documents.escaped(document, value)}</string>")
    return lines
