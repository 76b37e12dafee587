"""JSON with the place of every value, which the standard parser does not keep."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from configs.limits import MAX_NESTING
from corpora.localisation.apps.trees.node import Node
from corpora.localisation.documents import Document, Edit

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\]]|[^\s,:{}\[\]"\ufeff]+')


def parse(document: Document) -> Node:
    try:
        json.loads(document.text.replace("\ufeff", " ", document.text.startswith("\ufeff")))
    except json.JSONDecodeError as error:
        raise document.refusal(error.pos, f"not JSON: {_cause(document, error)}. Mend it.") from None
    except (RecursionError, ValueError):
        raise document.refusal(0, "its objects are nested too deeply, or a number is too long.") from None
    tokens = _TOKEN.finditer(document.text)

    def node(token: re.Match[str], depth: int) -> Node:
        if token[0] not in "{[":
            is_plain = token[0][0] == '"' and "\\" not in token[0]
            return Node(*token.span(), token[0][1:-1] if is_plain else json.loads(token[0]))
        if depth == MAX_NESTING:
            raise document.refusal(token.start(), f"objects are nested past the limit of {MAX_NESTING}.")
        group = Node(token.start(), 0, {}, is_list=token[0] == "[")
        while (inner := next(tokens))[0] not in "}]":
            if group.is_list:
                group.put(str(len(group.members)), node(inner, depth + 1))
            else:
                group.put(node(inner, depth).value, node(next(tokens), depth + 1))
        group.end = inner.end()
        return group

    return node(next(tokens), 0)


def _cause(document: Document, error: json.JSONDecodeError) -> str:
    before, after = document.text[: error.pos].rstrip(), document.text[error.pos :]
    if not document.text.strip("\ufeff \t\r\n"):
        return "the file is empty, and needs at least {}"
    if after.startswith(("//", "/*", "#")):
        return "it has a comment"
    if before.endswith(",") and after.startswith(("}", "]")):
        return f"a comma stands before {after[0]}"
    if error.msg.startswith("Unterminated string"):
        return "a quotation mark is not closed"
    if error.msg.startswith("Invalid control character"):
        return "a text holds a line break or a tab, or lacks its closing quotation mark"
    return error.msg


def plain(node: Node) -> Any:
    """Returns a value as `json.loads` would."""
    if node.is_list:
        return [plain(member) for member in node.members.values()]
    return {key: plain(member) for key, member in node.members.items()} if node.is_group else node.value


def spelled(document: Document, value: Any, indent: str | None = None) -> str:
    """Escapes what is not ASCII only if the file does."""
    return json.dumps(value, ensure_ascii=document.escapes_unicode, indent=indent)


def step(document: Document, root: Node) -> str:
    """Returns the white space by which the file indents."""
    first = next(iter(root.members.values()), None)
    return (first and document.indent(first.start)) or "  "


def extended(document: Document, target: Node, new: dict[str, Any] | list[Any], indent: str) -> Edit:
    """Puts the members of `new` after those of `target`, or `new` in the place of one that has none."""
    line_start = document.line_end + document.indent(target.start)
    lines = spelled(document, new, indent).split("\n")
    if not target.members:
        return target.start, target.end, line_start.join(lines)
    end = max(member.end for member in target.members.values())
    return end, end, "," + "".join(line_start + line for line in lines[1:-1])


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
    indent = step(document, root)
    return (extended(document, node, members, indent) for node, members in additions.values())
