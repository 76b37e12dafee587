"""Project Fluent's `.ftl` files. A message's value and each of its attributes is a segment."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

from corpora.localisation.apps.monolingual import Entry, Monolingual
from corpora.localisation.documents import Document, Edit

_FORMATS = frozenset({"fluent"})


def entries(document: Document) -> Iterator[Entry]:
    from fluent.syntax import ast, parse

    try:
        body = parse(document.text.replace("\ufeff", "\n", document.text.startswith("\ufeff"))).body
    except RecursionError:
        raise document.refusal(0, "its expressions are nested too deeply.") from None
    for entry in body:
        if isinstance(entry, ast.Junk):
            reason: Any = entry.annotations[0]
            raise document.refusal(reason.span.start, f"not Fluent's syntax: {reason.message}. Mend it.")
        if isinstance(entry, ast.Message | ast.Term):
            is_term = isinstance(entry, ast.Term)
            name = f"-{entry.id.name}" if is_term else entry.id.name
            note = (entry.comment and entry.comment.content) or ""
            if entry.value:
                yield _entry(document, name, entry.id, entry.value, note)
            # A term's attributes are its grammar, which each language sets for itself.
            for attribute in () if is_term else entry.attributes:
                yield _entry(document, f"{name}.{attribute.id.name}", attribute.id, attribute.value, note)


def _entry(document: Document, key: str, name: Any, pattern: Any, note: str) -> Entry:
    start = document.text.index("=", name.span.end) + 1
    spelled = document.text[start : pattern.span.end].rstrip(" \r\n")
    first, _, rest = spelled.replace("\r\n", "\n").partition("\n")
    text = "\n".join(filter(None, [first.lstrip(" "), textwrap.dedent(rest).strip("\n")]))
    return Entry(
        key, text, document.line(name.span.start), (start, start + len(spelled)), note, formats=_FORMATS
    )


def changed(document: Document, entry: Entry, text: str, _: Entry) -> Edit:
    start, end = entry.place
    return start, end, _spelled(document, text, document.indent(start))


def added(document: Document, new: Iterable[tuple[Entry, str]]) -> Iterator[Edit]:
    """Adds the messages that the file lacks altogether."""
    present, lines = {entry.key.partition(".")[0] for entry in entries(document)}, []
    begun = ""
    for source, text in new:
        name, _, attribute = source.key.partition(".")
        if name in present:
            continue
        if name != begun:
            lines.append(f"{name} =" + ("" if attribute else _spelled(document, text, "")))
            begun = name
        if attribute:
            lines.append(f"    .{attribute} ={_spelled(document, text, '    ')}")
    if lines:
        yield document.appended(document.line_end.join(lines))


def _spelled(document: Document, text: str, indent: str) -> str:
    if "\n" not in text:
        return f" {text}"
    return re.sub(r"\n(?!\n)", f"\n{indent}    ", f"\n{text}").replace("\n", document.line_end)


FORMAT = Monolingual(entries, changed, added).format("Fluent", (".ftl",), syntax="fluent")
