"""JSON with the place of every value, which the standard parser does not keep."""

import dataclasses
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from configs.limits import MAX_NESTING
from corpora.localisation.documents import Document, Edit

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\]]|[^\s,:{}\[\]"\ufeff]+')


@dataclasses.dataclass
class Node:
    start: int
    end: int
    # A plain value, or the members of an object or an array by key.
    value: Any

    @property
    def members(self) -> "dict[str, Node]":
        return self.value if isinstance(self.value, dict) else {}

    def at(self, *keys: str) -> "Node":
        """A member that is not there is an empty node."""
        node = self
        for key in keys:
            node = node.members.get(key) or Node(0, 0, None)
        return node

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""


def parse(document: Document) -> Node:
    try:
        json.loads(document.text.replace("\ufeff", " ", document.text.startswith("\ufeff")))
    except json.JSONDecodeError as error:
        raise document.refusal(error.pos, f"not JSON: {error.msg}. Mend it.") from None
    except (RecursionError, ValueError):
        raise document.refusal(0, "its objects are nested too deeply, or a number is too long.") from None
    tokens = _TOKEN.finditer(document.text)

    def node(token: re.Match[str], depth: int) -> Node:
        if token[0] not in "{[":
            return Node(*token.span(), json.loads(token[0]))
        if depth == MAX_NESTING:
            raise document.refusal(token.start(), f"objects are nested past the limit of {MAX_NESTING}.")
        members: dict[str, Node] = {}
        while (inner := next(tokens))[0] not in "}]":
            key, inner = (
                (json.loads(inner[0]), next(tokens)) if token[0] == "{" else (str(len(members)), inner)
            )
            members[key] = node(inner, depth + 1)
        return Node(token.start(), inner.end(), members)

    return node(next(tokens), 0)


def plain(node: Node) -> Any:
    """Returns an object as `json.loads` would."""
    return {key: plain(member) for key, member in node.members.items()} if node.members else node.value


def spelled(document: Document, value: Any, indent: str | None = None) -> str:
    """Escapes what is not ASCII only if the file does."""
    escapes = document.text.isascii() and "\\u" in document.text
    return json.dumps(value, ensure_ascii=escapes, indent=indent)


def insertions(document: Document, root: Node, new: Iterable[tuple[Sequence[str], Any]]) -> Iterator[Edit]:
    """Puts each value at its path, at the end of the deepest object that is there already."""
    additions: dict[int, tuple[Node, dict[str, Any]]] = {}
    for path, value in new:
        node, depth = root, 0
        while depth < len(path) - 1 and path[depth] in node.members:
            node, depth = node.members[path[depth]], depth + 1
        if document.text[node.start] == "{" and path[depth] not in node.members:
            members = additions.setdefault(node.start, (node, {}))[1]
            for key in path[depth:-1]:
                members = members.setdefault(key, {})
            members[path[-1]] = value
    first = next(iter(root.members.values()), None)
    step = (first and document.indent(first.start)) or "  "
    for node, members in additions.values():
        line_start = document.line_end + document.indent(node.start)
        lines = spelled(document, members, step).split("\n")[1:-1]
        body = "".join(line_start + line for line in lines)
        if node.members:
            end = max(member.end for member in node.members.values())
            yield end, end, f",{body}"
        else:
            yield node.start + 1, node.end - 1, body + line_start
