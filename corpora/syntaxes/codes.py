"""Where a text has codes: placeholders, tags and addresses."""

from corpora.syntaxes import patterns


def spans(text: str, formats: frozenset[str] = frozenset()) -> list[tuple[int, int]]:
    """Returns the start and end of each code, in order and without overlap."""
    return [found.span() for found in patterns.CODE.finditer(text)]


def to_keep(source: str, formats: frozenset[str] = frozenset()) -> list[str]:
    """Returns the codes that a translator can take over from a source, each once."""
    return list(dict.fromkeys(source[start:end] for start, end in spans(source, formats)))
