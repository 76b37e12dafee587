"""The entries of a tree of keys. An entry's key is its path, with dots between."""

from collections.abc import Iterator
from typing import NamedTuple

from configs.limits import MAX_NESTING
from corpora.localisation.apps.entry import Entry
from corpora.localisation.apps.trees.node import Node
from corpora.localisation.documents import Document, Edit
from corpora.segments import Flaw

KeyPath = tuple[str, ...]


class Place(NamedTuple):
    path: KeyPath
    node: Node
    parent: Node
    root: Node
    # The path of the whole message, for a plural form.
    stem: KeyPath = ()
    # How i18next spells the forms of this message, if it is one of its plurals.
    style: str = ""
    is_inherited: bool = False


def leaves(document: Document, root: Node, with_inherited: bool = False) -> Iterator[Entry | Flaw]:
    """A value that is no text, such as `null`, gives an entry with an empty text."""

    def below(parent: Node, path: KeyPath, is_inherited: bool) -> Iterator[Entry | Flaw]:
        if len(path) > MAX_NESTING:
            raise document.refusal(parent.start, f"keys are nested past the limit of {MAX_NESTING}.")
        members = _by_id(parent) or parent.members
        taken_over = (parent.inherited or {}) if with_inherited else {}
        array = ".".join(path) if parent.is_list and members is parent.members else ""
        for key, node in (taken_over | members if taken_over else members).items():
            own, inherits = (*path, key), is_inherited or key not in members
            name = ".".join(own)
            for hidden in _hidden(node):
                line = document.line(hidden.start)
                if hidden.members or node.members:
                    yield Flaw(
                        line, "", "file", f"{name} is defined again later, so what stands here is lost"
                    )
                else:
                    yield Entry(name, hidden.text, line, Place(own, hidden, parent, root))
            if node.members or (with_inherited and node.inherited):
                yield from below(node, own, inherits)
            else:
                place = Place(own, node, parent, root, is_inherited=inherits)
                yield Entry(name, node.text, document.line(node.start), place, array=array)

    return below(root, (), False)


def _hidden(node: Node) -> list[Node]:
    found = []
    while node.hides:
        node = node.hides
        found.append(node)
    return found[::-1]


def _by_id(parent: Node) -> dict[str, Node]:
    """A list of `{"id": …, "translation": …}` may have its strings in any order."""
    items = parent.members.values()
    if not parent.is_list or not all(item.at("id").text and "translation" in item.members for item in items):
        return {}
    return {item.at("id").text: item.at("translation") for item in items}


def replaced(entry: Entry, spelled: str) -> Edit:
    return entry.place.node.start, entry.place.node.end, spelled
