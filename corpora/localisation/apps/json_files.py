"""JSON: flat, nested, i18next's, a browser extension's, and Flutter's ARB."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from corpora.languages import PLURAL_FORMS
from corpora.localisation.apps import json_tree
from corpora.localisation.apps.json_tree import Node
from corpora.localisation.apps.monolingual import Entry, Monolingual
from corpora.localisation.documents import Document, Edit

_SUFFIX = re.compile(rf"(.+)_({'|'.join(PLURAL_FORMS)}|plural)")
# An object with one of these is one string, with what is known of it.
_TEXT_KEYS = ("message", "defaultMessage")
_BESIDE_A_TEXT = {"description", "placeholders", "context", "developer_comment", "character_limit"}


class _Place(NamedTuple):
    path: tuple[str, ...]
    node: Node
    # The keys that a new entry must take over from its source.
    placeholders: object = None


def entries(document: Document) -> Iterator[Entry]:
    root = json_tree.parse(document)
    if not isinstance(root.value, dict):
        raise document.refusal(0, "holds no object of strings.")
    is_extension = document.path.absolute().parent.parent.name == "_locales"
    return _members(document, root, (), is_extension)


def _members(document: Document, parent: Node, path: tuple[str, ...], is_extension: bool) -> Iterator[Entry]:
    members = parent.members
    counted = {
        found[1] for key in members if (found := _SUFFIX.fullmatch(key)) and _is_counted(found, members)
    }
    are_forms = (
        len(members) > 1 and members.keys() <= set(PLURAL_FORMS) and bool(members.keys() & {"other", "many"})
    )
    for key, node in members.items():
        name, inner = ".".join((*path, key)), _text_key(node, is_extension)
        if key.startswith(("@", "$schema")):
            continue
        if inner:
            yield _described(document, name, (*path, key, inner), node, is_extension)
        elif not isinstance(node.value, str):
            yield from _members(document, node, (*path, key), is_extension)
        else:
            about = parent.at(f"@{key}")
            entry = Entry(
                name,
                node.value,
                document.line(node.start),
                _Place((*path, key), node),
                about.at("description").text,
            )
            if are_forms:
                entry = entry._replace(message=".".join(path), form=key)
            elif (suffix := _SUFFIX.fullmatch(key)) and suffix[1] in counted:
                entry = entry._replace(
                    message=".".join((*path, suffix[1])), form=suffix[2].replace("plural", "other")
                )
            elif f"{key}_plural" in members:
                entry = entry._replace(message=name, form="one")
            yield entry._replace(ordinal="ordinal" in entry.message)


def _is_counted(suffix: re.Match[str], members: dict[str, Node]) -> bool:
    """`step_one` beside `step_two` is no plural, and nor is a lone `gender_other` without a count."""
    if suffix[2] == "plural":
        return suffix[1] in members
    has_count = "count" in members[suffix[0]].text
    return has_count or (suffix[2] in ("few", "many", "other") and f"{suffix[1]}_one" in members)


def _text_key(node: Node, is_extension: bool) -> str:
    key = next((key for key in _TEXT_KEYS if isinstance(node.at(key).value, str)), "")
    if is_extension:
        return key
    return key if key == "defaultMessage" and node.members.keys() - {key} <= _BESIDE_A_TEXT else ""


def _described(document: Document, name: str, path: tuple[str, ...], node: Node, is_extension: bool) -> Entry:
    text, listed = node.at(path[-1]), node.at("placeholders")
    place = _Place(path, text, json_tree.plain(listed))
    formats = frozenset({"webextension"} if is_extension else ())
    return Entry(
        name, text.value, document.line(text.start), place, node.at("description").text, formats=formats
    )


def changed(document: Document, entry: Entry, text: str, _: Entry) -> Edit:
    return entry.place.node.start, entry.place.node.end, json_tree.spelled(document, text)


def added(document: Document, new: Iterable[tuple[Entry, str]]) -> Iterator[Edit]:
    values = []
    for source, text in new:
        values.append((source.place.path, text))
        if source.place.placeholders:
            values.append(((*source.place.path[:-1], "placeholders"), source.place.placeholders))
    return json_tree.insertions(document, json_tree.parse(document), values)


FORMAT = Monolingual(entries, changed, added).format("JSON", (".json",), is_common=True)
ARB = Monolingual(entries, changed, added).format("ARB", (".arb",))
