"""Where a text has codes: placeholders, tags and addresses."""

import re
from collections.abc import Iterable

from corpora.syntaxes import markup, patterns
from corpora.syntaxes.grammar import Code, Role
from corpora.syntaxes.reader import Reader

Span = tuple[int, int]

_URL = re.compile(patterns.URL, re.ASCII)
_EMAIL = re.compile(patterns.EMAIL, re.ASCII)
_ENTITY = re.compile(patterns.ENTITY, re.ASCII)


def spans(text: str, formats: frozenset[str] = frozenset()) -> list[Span]:
    """Returns the start and end of each code, in order and without overlap."""
    return spans_with(Reader(formats, text).codes_or_guess(text), text)


def to_keep(source: str, formats: frozenset[str] = frozenset()) -> list[str]:
    """Returns the codes that a translator can take over from a source, each once."""
    found = [code for code in Reader(formats, source).codes_or_guess(source) if code.role is not Role.SYNTAX]
    return list(dict.fromkeys(source[start:end] for start, end in spans_with(found, source)))


def spans_with(codes: Iterable[Code], text: str) -> list[Span]:
    """Returns the spans of the codes and of the text's tags, addresses and entities, joined on overlap."""
    found = [(code.start, code.end) for code in codes] + markup.spans(text)
    for sign, pattern in (("://", _URL), ("www.", _URL), ("@", _EMAIL), ("&", _ENTITY)):
        if sign in text:
            found += [match.span() for match in pattern.finditer(text)]
    joined: list[Span] = []
    for start, end in sorted(found):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
