"""YAML with the place of every value, and new values spelled to fit there."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from configs.limits import MAX_NESTING
from corpora.localisation.apps.trees.additions import Addition
from corpora.localisation.apps.trees.node import Node
from corpora.localisation.documents import Document, Edit

# Ruby reads these as true, false or nothing, in any case.
RUBY_WORDS = re.compile(r"(?i)yes|no|on|off|true|false|null")
_NO_TEXT = re.compile(r"(?i)|~|null|true|false|:.*")
_PLAIN_KEY = re.compile(r"[A-Za-z_][\w-]*")
_REST_OF_LINE = re.compile(r"[^\r\n]*(\r\n?|\n)?")
# Aliases may make this many values of a file that has fewer characters.
_MOST_UNFOLDED = 1_000_000
# The parser of libyaml is also Ruby's, and ten times as quick as that in Python.
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Layout(NamedTuple):
    # Where the keys of its members start, or would.
    column: int
    # Whether it stands between braces or brackets, and whether it has them itself.
    is_in_flow: bool = False
    is_flow: bool = False
    anchor: str = ""
    # The value that it is an alias of.
    original: Node | None = None
    # Its number of values, with every alias unfolded.
    size: int = 1


def parse(document: Document) -> Node:
    """An alias is a value with no text. A group knows what it inherits, but does not count it a member."""
    # A byte-order mark becomes a line break, so that every offset counts it.
    text = document.text.replace("\ufeff", "\n", document.text.startswith("\ufeff"))
    try:
        events = yaml.parse(text, _LOADER)
        first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        root = _Parser(document, events).node(first, Layout(0), 0) if first else None
        list(events)
    except yaml.YAMLError as error:
        problem, mark = getattr(error, "problem", None), getattr(error, "problem_mark", None)
        offset = (
            mark.index
            if mark
            else len(text.encode()[: getattr(error, "position", 0)].decode(errors="ignore"))
        )
        if text[offset : offset + 1] == "\t":
            problem = "a tab stands where only spaces may"
        raise document.refusal(offset, f"not YAML: {problem or 'a control character'}. Mend it.") from None
    return root or Node(len(text), len(text), None, layout=Layout(0))


class _Parser:
    def __init__(self, document: Document, events: Iterator[Any]) -> None:
        self._document, self._events = document, events
        self._anchored: dict[str, Node] = {}

    def node(self, event: Any, layout: Layout, depth: int) -> Node:
        if depth > MAX_NESTING:
            raise self._document.refusal(
                event.end_mark.index, f"keys are nested past the limit of {MAX_NESTING}."
            )
        node = Node(event.start_mark.index, event.end_mark.index, None, layout=layout)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(node, event.anchor)
        if isinstance(event, yaml.ScalarEvent):
            node.spelling = "" if event.style or event.tag else event.value
            node.value = (
                event.value if event.style or event.tag or not _NO_TEXT.fullmatch(event.value) else None
            )
        else:
            self._fill(node, event, depth)
        if event.anchor:
            node.layout = node.layout._replace(anchor=event.anchor)
            self._anchored[event.anchor] = node
        return node

    def _alias(self, node: Node, name: str) -> Node:
        if not (original := self._anchored.get(name)):
            raise self._document.refusal(node.start, f"not YAML: no &{name} stands before *{name}. Mend it.")
        node.spelling, node.layout = (
            f"*{name}",
            node.layout._replace(original=original, size=original.layout.size),
        )
        node.inherited = _all_members(original)
        return node

    def _fill(self, group: Node, start: Any, depth: int) -> None:
        group.value, group.is_list = {}, isinstance(start, yaml.SequenceStartEvent)
        is_flow, column, size = bool(start.flow_style), group.layout.column, 1
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            key, spelled = str(len(group.members)), ""
            if group.is_list and size == 1:
                # A list starts at its first dash, unless an anchor or a tag stands before that.
                indent = len(self._document.indent(event.start_mark.index))
                column = indent if start.anchor or start.tag else start.start_mark.column
            elif not group.is_list:
                column, name = event.start_mark.column, self.node(event, group.layout, depth + 1)
                key, spelled = name.text or name.spelling, self._document.text[name.start : name.end]
                event = next(self._events)
            member = self.node(event, Layout(column + 2, is_in_flow=is_flow), depth + 1)
            member.key, group.end, size = spelled, member.end, size + member.layout.size
            if size > max(_MOST_UNFOLDED, len(self._document.text)):
                raise self._document.refusal(
                    member.start, f"its aliases make more than {_MOST_UNFOLDED:,} values."
                )
            if spelled == "<<":
                for merged in reversed(member.members.values()) if member.is_list else [member]:
                    group.inherited = (group.inherited or {}) | _all_members(merged)
            else:
                group.put(key, member)
        if is_flow:
            group.end = event.end_mark.index
        group.layout = group.layout._replace(column=column, is_flow=is_flow, size=size)


def _all_members(node: Node) -> dict[str, Node]:
    return (node.inherited or {}) | node.members


def replacement(document: Document, node: Node, spelled: str) -> Edit:
    # A block scalar takes in the line breaks after it, and an empty value lacks the space before it.
    end = node.start + len(document.text[node.start : node.end].rstrip(" \t\r\n"))
    anchor = f"&{node.layout.anchor} " if node.layout.anchor else ""
    return node.start, end, (" " if node.start == end and spelled else "") + anchor + spelled


def extended(document: Document, addition: Addition) -> Iterator[Edit]:
    """New keys go last, since in Ruby a `<<` overrides the keys before it."""
    target, content, _ = addition
    layout, has_members = target.layout, target.layout.size > 1 and target.is_group
    merge = [f"<<: {target.spelling}"] if target.inherited and not target.is_group else []
    if layout.is_flow and has_members:
        last = len(document.text[target.start : target.end - 1].rstrip()) + target.start
        yield last, last, ("" if document.text[last - 1] == "," else ",") + " " + _flow(content)[1:-1]
        return
    if layout.is_in_flow:
        flow = _flow(content)
        yield replacement(document, target, flow[0] + "".join(f"{own}, " for own in merge) + flow[1:])
        return
    if not has_members and target.start < target.end:
        start, end, spelled = replacement(document, target, "")
        yield (start - 1 if document.text[start - 1 : start] == " " and not spelled else start), end, spelled
    lines = (" " * layout.column + line + document.line_end for line in (*merge, *_lines(content)))
    yield _after_line(document, target.end, "".join(lines))


def _after_line(document: Document, offset: int, lines: str) -> Edit:
    if document.text[offset - 1 : offset] in ("", "\n", "\r", "\ufeff"):
        return offset, offset, lines
    rest = _REST_OF_LINE.match(document.text, offset)
    assert rest
    # After a last line that has no end, each addition brings its line break before it.
    return rest.end(), rest.end(), lines if rest[1] else document.line_end + lines.rstrip("\r\n")


def _lines(group: Node) -> Iterator[str]:
    for key, member in group.members.items():
        lead = "-" if group.is_list else f"{_key(key, member)}:"
        if member.members:
            yield lead
            yield from (f"  {line}" for line in _lines(member))
        else:
            yield f"{lead} {_flow(member)}"


def _flow(node: Node) -> str:
    if node.is_list:
        return f"[{', '.join(map(_flow, node.members.values()))}]"
    if node.is_group:
        return "{" + ", ".join(f"{_key(key, own)}: {_flow(own)}" for key, own in node.members.items()) + "}"
    return quoted(node.value) if isinstance(node.value, str) else node.spelling or "~"


def _key(key: str, member: Node) -> str:
    """The source's own spelling gives the same key, be it a number, a symbol or a text."""
    if member.key and "\n" not in member.key:
        return member.key
    return key if _PLAIN_KEY.fullmatch(key) and not RUBY_WORDS.fullmatch(key) else quoted(key)


def quoted(text: str) -> str:
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=10**9).rstrip("\n")
