"""Where the keys that a tree lacks are to go, and what must be written with them."""

from collections.abc import Iterable
from typing import NamedTuple

from corpora.localisation.apps.entry import Entry
from corpora.localisation.apps.trees.leaves import KeyPath
from corpora.localisation.apps.trees.node import Node
from corpora.localisation.unwritable import Unwritable


class New(NamedTuple):
    # The entry of the source that it is written for.
    source: Entry
    path: KeyPath
    value: Node


class Addition(NamedTuple):
    """If `target` has members, those of `content` follow them. Else `content` takes its place."""

    target: Node
    content: Node
    depth: int


def new_text(source: Entry, text: str) -> New:
    """A plural form stands where its own key says, which need not be where its source does."""
    path, stem = source.place.path, source.place.stem or source.place.path
    if source.form:
        suffix = source.key.removeprefix(source.message)
        path = (*stem, source.form) if suffix.startswith(".") else (*stem[:-1], stem[-1] + suffix)
    return New(source, path, Node(0, 0, text))


def additions(root: Node, new: Iterable[New]) -> list[Addition]:
    """Gives the deepest first, since an inner group may end where an outer one does."""
    planned: dict[int, Addition] = {}
    written: dict[int, list[New]] = {}
    reasons = {}
    for one in new:
        target, depth = _deepest(root, one.path)
        if reason := _obstacle(target, one, depth):
            reasons[one.source.key] = reason
            continue
        addition = planned.setdefault(id(target), Addition(target, Node(0, 0, {}), depth))
        written.setdefault(id(target), []).append(one)
        group = addition.content
        for key in one.path[depth:-1]:
            group = group.members.setdefault(key, Node(0, 0, {}))
        group.members[one.path[-1]] = one.value
    for name, (target, content, depth) in planned.items():
        first = written[name][0]
        path = first.path[:depth]
        gaps: dict[KeyPath, KeyPath] = {}
        _shape(content, first.source.place.root.at(*path), path, gaps, len(target.members))
        for one in written[name] if gaps else ():
            lists = (one.path[:length] for length in range(len(one.path)))
            if gap := next((gaps[own] for own in lists if own in gaps), None):
                reasons[one.source.key] = f"an array is written whole, so translate {'.'.join(gap)} too"
    if reasons:
        raise Unwritable(reasons)
    return sorted(planned.values(), key=lambda addition: -addition.depth)


def _deepest(root: Node, path: KeyPath) -> tuple[Node, int]:
    node, depth = root, 0
    while depth < len(path) and path[depth] in node.members:
        node, depth = node.members[path[depth]], depth + 1
    return node, depth


def _obstacle(target: Node, one: New, depth: int) -> str:
    name = ".".join(one.path[:depth]) or "its top"
    if depth == len(one.path) or target.text:
        return f"the file has another kind of value at {name} than the source; take that out first"
    source = one.source.place.root.at(*one.path[:depth])
    fits = target.is_list == source.is_list and (not source.is_list or one.path[depth] in source.members)
    if target.members and not fits:
        return f"the file's list at {name} has no place for this key; add it by hand"
    if depth + 1 < len(one.path) and one.path[depth] in (target.inherited or {}):
        return f"a new {one.path[depth]} would hide the one that {name} takes from an alias; add it by hand"
    return ""


def _shape(new: Node, source: Node, path: KeyPath, gaps: dict[KeyPath, KeyPath], present: int = 0) -> None:
    """Gives new keys the source's spelling, and new lists its order and the items that are no texts.

    `gaps` gains each list that lacks a text, with that text's path. A list has `present` items already.
    """
    if source.is_list:
        new.is_list = True
        items = list(source.members.items())[present:]
        new.value = {key: _whole(new.members.get(key), item, (*path, key), path, gaps) for key, item in items}
        return
    for key, member in new.members.items():
        member.key = source.at(key).key
        if member.is_group:
            _shape(member, source.at(key), (*path, key), gaps)


def _whole(
    new: Node | None, source: Node, path: KeyPath, array: KeyPath, gaps: dict[KeyPath, KeyPath]
) -> Node:
    """No platform falls back on the source for a part of an array."""
    if source.members:
        given = new.members if new else {}
        own = {
            key: _whole(given.get(key), item, (*path, key), array, gaps)
            for key, item in source.members.items()
        }
        # The forms of a plural may be more than the source has.
        own |= {key: member for key, member in given.items() if key not in own}
        return Node(0, 0, own, source.is_list, key=source.key)
    if not new and source.text.strip():
        gaps.setdefault(array, path)
    return Node(0, 0, new.value, key=source.key) if new else source
