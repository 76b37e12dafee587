"""YAML as Rails has it, below one key that names the language, or as Symfony has it, without that key."""

import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any

import yaml

from configs.limits import MAX_NESTING
from corpora import languages
from corpora.localisation.apps.monolingual import Entry, Monolingual
from corpora.localisation.documents import Document, Edit

# Rails keeps formats of dates and numbers here, which each language sets for itself.
_NO_TEXT = {"formats", "format", "order", "delimiter", "separator"}
_NULLS = ("", "~", "null", "true", "false")


@dataclasses.dataclass
class _Node:
    event: Any
    end: int
    members: "dict[str, _Node]" = dataclasses.field(default_factory=dict)
    # Where the first of its keys starts.
    first_key: Any = None


def entries(document: Document) -> Iterator[Entry]:
    return _members(document, _strings(document), ())


def _strings(document: Document) -> _Node:
    """Aliases are not followed, so a file cannot unfold to more than its size."""
    # A byte-order mark becomes a line break, so that every offset counts it.
    events = yaml.parse(
        document.text.replace("\ufeff", "\n", document.text.startswith("\ufeff")), yaml.SafeLoader
    )

    def node(event: Any, depth: int) -> _Node:
        own = _Node(event, event.end_mark.index)
        if depth > MAX_NESTING:
            raise document.refusal(own.end, f"keys are nested past the limit of {MAX_NESTING}.")
        while isinstance(event, yaml.CollectionStartEvent) and not isinstance(
            inner := next(events), yaml.CollectionEndEvent
        ):
            key = str(len(own.members))
            if isinstance(event, yaml.MappingStartEvent):
                own.first_key = own.first_key or inner.start_mark
                key, inner = str(getattr(node(inner, depth + 1).event, "value", "")), next(events)
            own.members[key] = node(inner, depth + 1)
            own.end = own.members[key].end
        return own

    try:
        first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        root = node(first, 0) if first else _Node(None, len(document.text))
        list(events)
    except yaml.YAMLError as error:
        offset = getattr(getattr(error, "problem_mark", None), "index", getattr(error, "position", 0))
        raise document.refusal(
            offset, f"not YAML: {getattr(error, 'problem', None) or 'a control character'}. Mend it."
        ) from None
    is_rails = len(root.members) == 1 and languages.is_code(next(iter(root.members)))
    return next(iter(root.members.values())) if is_rails else root


def _members(document: Document, parent: _Node, path: tuple[str, ...]) -> Iterator[Entry]:
    forms = parent.members.keys()
    are_forms = bool(forms & {"other", "many"}) and forms <= set(languages.PLURAL_FORMS)
    for key, node in parent.members.items():
        if key in _NO_TEXT and path[:1] in (("date",), ("time",), ("number",)):
            continue
        event = node.event
        if not isinstance(event, yaml.ScalarEvent):
            yield from _members(document, node, (*path, key))
        elif event.style or (event.value not in _NULLS[3:] and not event.value.startswith(":")):
            text = "" if not event.style and event.value in _NULLS else event.value
            entry = Entry(
                ".".join((*path, key)), text, document.line(event.start_mark.index), ((*path, key), event)
            )
            yield entry._replace(message=".".join(path), form=key) if are_forms else entry


def changed(document: Document, entry: Entry, text: str, _: Entry) -> Edit:
    _, event = entry.place
    start, end = event.start_mark.index, event.end_mark.index
    # A block scalar takes in the line breaks after it, and an empty value the space before it.
    end = start + len(document.text[start:end].rstrip())
    anchor = f"&{event.anchor} " if event.anchor else ""
    return start, end, (" " if start == end else "") + anchor + _quoted(text)


def added(document: Document, new: Iterable[tuple[Entry, str]]) -> Iterator[Edit]:
    """Puts each key first in the deepest mapping that is there already."""
    root = _strings(document)
    additions: dict[tuple[int, int], dict[str, Any]] = {}
    for source, text in new:
        (path, _), node, depth = source.place, root, 0
        while depth < len(path) - 1 and path[depth] in node.members:
            node, depth = node.members[path[depth]], depth + 1
        if node.first_key and not node.event.flow_style and not path[-1].isdecimal():
            members = additions.setdefault((node.first_key.index, node.first_key.column), {})
            for key in path[depth:-1]:
                members = members.setdefault(key, {})
            members[path[-1]] = text
    for (start, column), members in additions.items():
        lines = yaml.safe_dump(members, allow_unicode=True, sort_keys=False, width=10**9).split("\n")[:-1]
        yield start, start, "".join(line + document.line_end + " " * column for line in lines)


def _quoted(text: str) -> str:
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=10**9).rstrip("\n")


FORMAT = Monolingual(entries, changed, added).format("YAML", (".yml", ".yaml"), is_common=True)
