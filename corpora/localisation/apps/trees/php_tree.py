"""The array of a PHP file, with the place of every value. The file is parsed, and never run."""

import functools
import re
from typing import TYPE_CHECKING, NamedTuple

from configs.limits import MAX_NESTING
from corpora.localisation.apps.trees.node import Node
from corpora.localisation.documents import Document

if TYPE_CHECKING:
    import tree_sitter

_ARRAY = "array_creation_expression"
_ESCAPES = re.compile(rb'\\(?:([nrtvef\\$"])|([0-7]{1,3})|x([0-9A-Fa-f]{1,2})|u\{([0-9A-Fa-f]{1,6})\})')
_CONTROLS = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"v": b"\v", b"e": b"\x1b", b"f": b"\f"}
_LITERAL_PARTS = ("string_content", "escape_sequence", "nowdoc_string")


class Layout(NamedTuple):
    # Where a comma must follow an array's last element, if none does.
    lacks_comma_at: int = 0
    # A variable within a string, which PHP fills in as it loads the file.
    variable: str = ""


def parse(document: Document) -> Node:
    """Returns the array that the file returns, or else the first that it assigns to a variable."""
    data = document.text.encode()
    root, offsets = _parser().parse(data).root_node, _Offsets(data)
    if root.has_error:
        raise document.refusal(offsets.of(_first_error(root).start_byte), "not PHP. Mend its syntax.")
    returned = [
        own
        for statement in root.children
        if statement.type == "return_statement"
        for own in statement.children
    ]
    assigned = [own.child_by_field_name("right") for statement in root.children for own in statement.children]
    array = next((own for own in (*returned, *assigned) if own and own.type == _ARRAY), None)
    if not array:
        raise document.refusal(0, "returns no array of strings. Leave it out with --exclude.")

    def node(own: "tree_sitter.Node", depth: int) -> Node:
        start = offsets.of(own.start_byte)
        if depth > MAX_NESTING:
            raise document.refusal(start, f"arrays are nested past the limit of {MAX_NESTING}.")
        if own.type != _ARRAY:
            text, variable = _text(own)
            end = offsets.of(own.end_byte)
            return Node(start, end, text, spelling=document.text[start:end], layout=Layout(variable=variable))
        group, end, count = Node(start, start, {}, is_list=True), 0, 0
        for element in own.children:
            if element.type == "array_element_initializer":
                *key, value = (part for part in element.named_children if part.type != "comment")
                member = node(value, depth + 1)
                member.key = _spelling(key[0]) if key else ""
                group.put((_text(key[0])[0] or member.key) if key else str(count), member)
                group.is_list, end, count = group.is_list and not key, member.end, count + (not key)
            elif element.type == ",":
                end = 0
        group.end, group.layout = offsets.of(own.end_byte), Layout(lacks_comma_at=end)
        return group

    return node(array, 0)


@functools.cache
def _parser() -> "tree_sitter.Parser":
    import tree_sitter
    import tree_sitter_php

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_php.language_php()))


class _Offsets:
    """Turns offsets in bytes, which come in rising order, into offsets in characters."""

    def __init__(self, data: bytes) -> None:
        self._data, self._bytes, self._characters = data, 0, 0

    def of(self, offset: int) -> int:
        self._characters += len(self._data[self._bytes : offset].decode())
        self._bytes = offset
        return self._characters


def _first_error(node: "tree_sitter.Node") -> "tree_sitter.Node":
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node


def _spelling(node: "tree_sitter.Node") -> str:
    return (node.text or b"").decode()


def _text(expression: "tree_sitter.Node") -> tuple[str | None, str]:
    """Returns the text of strings that are joined by dots, or None, and the first variable within them."""
    texts, variable, waiting = [], "", [expression]
    while waiting:
        node = waiting.pop()
        operator = node.child_by_field_name("operator")
        if node.type == "parenthesized_expression" or (operator and operator.type == "."):
            waiting += (part for part in reversed(node.named_children) if part.type != "comment")
        elif node.type in ("string", "encapsed_string", "heredoc", "nowdoc"):
            texts.append(_string(node))
            body = node.child_by_field_name("value") if node.type == "heredoc" else node
            filled = (part for part in body.named_children if part.type not in _LITERAL_PARTS) if body else ()
            variable = variable or ("" if node.type == "nowdoc" else next(map(_spelling, filled), ""))
        else:
            return None, ""
    return "".join(texts), variable


def _string(node: "tree_sitter.Node") -> str:
    spelled = _spelling(node).lstrip("bB")
    if node.type == "string":
        return re.sub(r"\\([\\'])", r"\1", spelled[1:-1])
    if node.type == "encapsed_string":
        return _unescaped(spelled[1:-1])
    # The lines of a heredoc lose as much indent as its last has.
    _, *lines, last = re.split(r"(?<=\n)", spelled)
    indent = last[: len(last) - len(last.lstrip())]
    text = "".join(line.removeprefix(indent) for line in lines).removesuffix("\n").removesuffix("\r")
    return text if node.type == "nowdoc" else _unescaped(text, kept=b'"')


def _unescaped(text: str, kept: bytes = b"") -> str:
    """An escape such as `\\xC3` stands for one byte, and not for a character."""

    def meaning(escape: re.Match[bytes]) -> bytes:
        sign, octal, byte, character = escape.groups()
        if sign:
            return escape[0] if sign == kept else _CONTROLS.get(sign, sign)
        if character:
            return chr(min(int(character, 16), 0x10FFFF)).encode(errors="replace")
        return bytes([int(octal, 8) % 256 if octal else int(byte, 16)])

    return _ESCAPES.sub(meaning, text.encode()).decode(errors="replace")


def quoted(text: str) -> str:
    """Between single quotation marks nothing is filled in. Only a control character needs double ones."""
    if not re.search(r"[\0-\x1f]", text):
        return "'" + re.sub(r"[\\']", r"\\\g<0>", text) + "'"
    text = re.sub(r'[\\"$]', r"\\\g<0>", text).replace("\n", r"\n").replace("\t", r"\t")
    return '"' + re.sub(r"[\0-\x1f]", lambda control: f"\\x{ord(control[0]):02x}", text) + '"'
