"""Python's `str.format`. As for gettext, a field's format is part of it."""

import itertools
import string
from collections.abc import Iterator

from corpora.syntaxes.grammar import Broken, Code, Grammar, Role


def _codes(text: str, _source: str) -> list[Code]:
    try:
        fields = list(_fields(text))
    except ValueError as error:
        raise Broken(f"braces cannot be read: {str(error).lower()}") from error
    if len({field.by_order for field in fields if field.key.isdecimal()}) > 1:
        raise Broken("fields with and without a number are mixed")
    return fields


def _fields(text: str) -> Iterator[Code]:
    places, at = map(str, itertools.count()), 0
    for literal, name, spec, conversion in string.Formatter().parse(text):
        # A literal brace is written twice.
        at += len(literal) + literal.count("{") + literal.count("}")
        if literal.endswith(("{", "}")):
            yield Code(text[at - 2 : at], at - 2, role=Role.SYNTAX)
        if name is None:
            continue
        kind = (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "")
        end = text.index("}", at + len(name) + len(kind) + 1) + 1
        yield Code(text[at:end], at, name or next(places), kind or "plain", by_order=not name)
        at = end


GRAMMAR = Grammar(_codes, settles="{")
