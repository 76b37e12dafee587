"""Fluent's patterns, without the indentation that they have in their file."""

import re
from typing import Any

from corpora.languages import PLURAL_FORMS
from corpora.syntaxes.choices import Choice, Message
from corpora.syntaxes.grammar import Broken, Code, Grammar, syntax_at

_CODE = re.compile(
    r'\{\s*+(?:"(?:\\.|[^"\\\n])*+"|(?P<name>[$-]?[\w.-]++)(?:\([^()]*+\))?)\s*+(?:(?P<end>\})|->)'
    r"|^ *+\*?\[[\w. -]+\]|\}",
    re.MULTILINE,
)


def _codes(text: str, _source: str) -> list[Code]:
    return [
        Code(found[0], found.start(), found["name"]) if found["name"] and found["end"] else syntax_at(found)
        for found in _CODE.finditer(text)
    ]


def _message(text: str) -> Message:
    from fluent.syntax import ast, parse

    try:
        [entry, *others] = parse("x =\n    " + text.replace("\n", "\n    "), with_spans=False).body
        if others or not isinstance(entry, ast.Message) or entry.attributes:
            raise Broken("Fluent's syntax is broken")
        return _pattern(entry.value)
    except RecursionError:
        raise Broken("choices are nested too deeply") from None


def _pattern(pattern: Any) -> Message:
    return [_part(element) for element in pattern.elements]


def _part(node: Any) -> str | Choice:
    from fluent.syntax import ast

    match node:
        case ast.TextElement():
            return node.value
        case ast.Placeable():
            return _part(node.expression)
        case ast.SelectExpression():
            return _choice(node)
        case ast.FunctionReference():
            return "".join(str(_part(argument)) for argument in node.arguments.positional)
        case ast.Literal():
            return re.sub("[{}]", " ", str(node.parse()["value"]))
        case ast.VariableReference():
            return f"{{${node.id.name}}}"
        case ast.TermReference():
            return f"{{-{node.id.name}}}"
    return f"{{{node.id.name}}}"


def _choice(node: Any) -> Choice:
    from fluent.syntax import ast

    branches, default = {}, ""
    for variant in node.variants:
        key = variant.key.name if isinstance(variant.key, ast.Identifier) else f"={variant.key.value}"
        branches[key] = _pattern(variant.value)
        if variant.default:
            default = key
    name = str(_part(node.selector)).strip("{}")
    if not name.startswith("$") or not all(key in PLURAL_FORMS or key[0] == "=" for key in branches):
        return Choice(name, "select", branches, default)
    options = node.selector.arguments.named if isinstance(node.selector, ast.FunctionReference) else []
    is_ordinal = any((option.name.name, option.value.value) == ("type", "ordinal") for option in options)
    return Choice(name, "selectordinal" if is_ordinal else "plural", branches, default)


GRAMMAR = Grammar(_codes, settles="{", message=_message)
