"""What lrelease refuses in a file that is well-formed XML."""

from collections.abc import Iterator

from corpora.localisation.xml_units import LOOSE_TEXT, Element

_TEXTS = {"source", "oldsource", "comment", "oldcomment", "extracomment", "translatorcomment", "userdata"}
_CHILDREN = {
    "TS": {"context", "defaultcodec", "dependencies"},
    "dependencies": {"dependency"},
    "context": {"name", "message"},
    "name": set(),
    "message": _TEXTS | {"location", "translation"},
}


def faults(element: Element) -> Iterator[tuple[int, str]]:
    """Yields the line and the fault of each thing that is out of place, at an element or within it."""
    parent = element.parent
    if element.name == LOOSE_TEXT:
        if parent and parent.name in _CHILDREN:
            yield element.line, f"text stands loose in <{parent.name}>"
        return
    if parent and not _may_hold(parent, element):
        yield element.line, f"<{element.name}> cannot stand in <{parent.name}>"
        return
    if (holder := _text_holder(element)) and element.own_text.strip():
        yield element.line, f"text stands outside any <{holder}>"
    elif element.holds_comment and not holder and element.name not in _CHILDREN:
        yield element.line, "a comment stands within the text"
    for child in element.children:
        yield from faults(child)


def _may_hold(parent: Element, child: Element) -> bool:
    if parent.name in _CHILDREN:
        is_extra = child.name.startswith("extra-") and parent.name in ("TS", "message")
        return is_extra or child.name in _CHILDREN[parent.name]
    return child.name == (_text_holder(parent) or "byte")


def _text_holder(element: Element) -> str:
    """Returns the child that has the text of an element that may have none itself."""
    if element.name == "message":
        return "translation"
    if element.name == "translation" and element.parent and element.parent.get("numerus") == "yes":
        return "numerusform"
    return "lengthvariant" if element.get("variants") == "yes" else ""
