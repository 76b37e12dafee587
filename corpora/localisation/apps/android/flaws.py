"""What stops aapt2, and what it builds into something that the translator did not mean."""

import re
from collections.abc import Iterator, Sequence

from corpora.languages import PLURAL_FORMS
from corpora.localisation import xml_units
from corpora.localisation.apps.android import texts
from corpora.localisation.apps.entry import Entry
from corpora.localisation.xml_units import LOOSE_TEXT, Element
from corpora.segments import Flaw

STOPS = "which stops the build"
_NAME = re.compile(r"[^\W\d][\w.-]*")
_SOUND_REFERENCE = re.compile(r"@(?:null|empty)|(?:@[+*]*(?:[\w.]+:)?[a-z]+/|\?(?:[\w.]+:|attr/)+)[\w.-]+")
_OTHER_TAG = re.compile(
    "add-resource|anim|animator|attr|bool|color|configVarying|declare-styleable|dimen|drawable|eat-comment"
    "|font|fraction|id|integer|integer-array|interpolator|item|java-symbol|layout|macro|menu|mipmap"
    "|navigation|overlayable|public|public-group|raw|skip|staging-public-group|style|symbol|transition|xml"
)


def of_resource(element: Element, kind: str, entries: Sequence[Entry]) -> Iterator[Flaw]:
    """`kind` is empty for what holds no text."""
    if element.name == LOOSE_TEXT:
        # Gradle drops such text when it merges resources, so not every build stops.
        fault = f"{element.text.strip()[:30]!r} stands outside any string, which aapt2 refuses"
        yield Flaw(element.line, "", "file", fault)
        return
    for fault in _of_holder(element, kind) if kind else _of_other(element):
        yield Flaw(element.line, entries[0].key if entries else "", "file", f"{fault}, {STOPS}")
    if kind in ("plurals", "array") and not entries:
        yield Flaw(element.line, element.get("name"), "file", "has no items, so that looking one up throws")
    for entry in entries:
        for fault in _of_item(entry.place.item, kind):
            yield Flaw(entry.line, entry.key, "file", fault)


def of_repeat(element: Element, entries: Sequence[Entry], earlier: Element) -> Iterator[Flaw]:
    """A key that stands twice is a flaw in any format. Two plurals of one name need share no key."""
    forms = {item.get("quantity").strip() for item in earlier.all("item")}
    if element.name == "plurals" and not any(entry.form in forms for entry in entries):
        key = entries[0].key if entries else element.get("name")
        yield Flaw(element.line, key, "file", f"is defined twice, {STOPS}")


def _of_other(element: Element) -> Iterator[str]:
    if not element.namespace and not _OTHER_TAG.fullmatch(element.name):
        yield f"<{element.name}> is no kind of resource"
    elif element.name == "item" and not element.get("type"):
        yield "<item> stands outside any plural or array"


def _of_holder(element: Element, kind: str) -> Iterator[str]:
    if not _NAME.fullmatch(element.get("name").strip()):
        yield f"{element.get('name')!r} is no name for a resource"
    for attribute in ("formatted", "translatable"):
        if element.attributes.get(attribute, "true").strip().lower() not in ("true", "false"):
            yield f"{attribute} is neither true nor false"
    for child in element.children if kind != "string" else ():
        if child.name not in ("item", "skip", "eat-comment") or child.namespace:
            yield f"<{child.name}> stands where only <item> may"


def _of_item(item: Element, kind: str) -> Iterator[str]:
    if kind == "plurals" and item.get("quantity").strip() not in PLURAL_FORMS:
        yield f"{item.get('quantity')!r} is no quantity, {STOPS}"
    if reference := texts.reference(item):
        if not _SOUND_REFERENCE.fullmatch(reference):
            yield f"is taken for the name of another resource, {STOPS}; write \\{reference[0]} at its start"
        return
    if "'" in item.text and texts.read(item).has_bare_apostrophe:
        yield f"has a bare apostrophe, {STOPS}; write \\'"
    if escape := texts.bad_escape(item):
        yield f"{escape} is no escape; write four hexadecimal digits"
    hints = [inner for inner in xml_units.descendants(item) if inner.namespace and inner.name == "g"]
    if any(inner in hints for hint in hints for inner in xml_units.descendants(hint)):
        yield f"one <xliff:g> stands within another, {STOPS}"
