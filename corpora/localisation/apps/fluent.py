"""Project Fluent's `.ftl` files. A message's value and each of its attributes is a segment."""

import collections
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from configs.errors import UserError
from corpora.localisation.apps.entry import Entry
from corpora.localisation.apps.monolingual import Monolingual
from corpora.localisation.documents import Document, Edit
from corpora.localisation.unwritable import Unwritable
from corpora.segments import Flaw

_FORMATS = frozenset({"fluent"})
_INDENT = "    "


class _Place(NamedTuple):
    start: int
    end: int
    # Of its whole message: where the value starts or would, where the last part ends, and the parts' keys.
    value_start: int
    message_end: int
    keys: tuple[str, ...]


def _entries(document: Document) -> Iterator[Entry | Flaw]:
    from fluent.syntax import ast, parse

    try:
        body = parse(document.text.replace("\ufeff", "\n", document.text.startswith("\ufeff"))).body
    except RecursionError:
        raise document.refusal(0, "its expressions are nested too deeply.") from None
    for entry in body:
        if isinstance(entry, ast.Junk):
            reason: Any = entry.annotations[0]
            name = re.match(r"(?:(-?[\w-]+) *=)?", entry.content or "")
            key = (name and name[1]) or ""
            message = f"not Fluent's syntax, so it is left out: {reason.message}"
            yield Flaw(document.line(reason.span.start), key, "file", message)
        elif isinstance(entry, ast.Message | ast.Term):
            yield from _parts(document, entry, is_term=isinstance(entry, ast.Term))


def _source_entries(document: Document) -> Iterator[Entry]:
    for found in _entries(document):
        if isinstance(found, Flaw):
            raise UserError(f"{document.path}, line {found.line}: {found.message}. Mend it.")
        yield found


def _parts(document: Document, message: Any, is_term: bool) -> Iterator[Entry]:
    name = f"-{message.id.name}" if is_term else message.id.name
    parts = {name: message} if message.value else {}
    # A term's attributes are its grammar, which each language sets for itself.
    if not is_term:
        parts |= {f"{name}.{attribute.id.name}": attribute for attribute in message.attributes}
    note = (message.comment and message.comment.content) or ""
    value_start = _after_sign(document, message)
    message_end = _end(document, message.attributes[-1] if message.attributes else message)
    keys = tuple(parts)
    for key, part in parts.items():
        start, end = _after_sign(document, part), _end(document, part)
        first, _, rest = document.text[start:end].replace("\r\n", "\n").partition("\n")
        text = "\n".join(filter(None, [first.lstrip(" "), textwrap.dedent(rest).strip("\n")]))
        place = _Place(start, end, value_start, message_end, keys)
        yield Entry(key, text, document.line(part.id.span.start), place, note, formats=_FORMATS)


def _after_sign(document: Document, part: Any) -> int:
    return document.text.index("=", part.id.span.end) + 1


def _end(document: Document, part: Any) -> int:
    start = _after_sign(document, part)
    return start + len(document.text[start : part.value.span.end].rstrip(" \r\n"))


def _message_of(key: str) -> str:
    return key.partition(".")[0]


def _compared(_: Document, sources: Sequence[Entry], translations: Sequence[Entry]) -> Iterator[Flaw]:
    """Fluent falls back to another language for a whole message, and never for a part of one."""
    present = {_message_of(entry.key): entry for entry in translations}
    for source in sources:
        own = present.get(_message_of(source.key))
        if own and source.key not in own.place.keys:
            yield Flaw(own.line, source.key, "file", "is missing from its message, so nothing is shown")


def _changed(document: Document, entry: Entry, text: str, _: Entry) -> Edit:
    return entry.place.start, entry.place.end, _spelled(document, text, document.indent(entry.place.start))


def _added(document: Document, new: Sequence[tuple[Entry, str]]) -> Iterator[Edit]:
    present = {_message_of(own.key): own.place for own in _entries(document) if isinstance(own, Entry)}
    by_message = collections.defaultdict(list)
    for source, text in new:
        by_message[_message_of(source.key)].append((source, text))
    messages = []
    refused: dict[str, str] = {}
    for name, own in by_message.items():
        texts = {source.key: text for source, text in own}
        value = _spelled(document, texts[name], "") if name in texts else ""
        attributes = "".join(
            f"{document.line_end}{_INDENT}{key.removeprefix(name)} ={_spelled(document, text, _INDENT)}"
            for key, text in texts.items()
            if key != name
        )
        if place := present.get(name):
            yield place.value_start, place.value_start, value
            yield place.message_end, place.message_end, attributes
        elif lacking := [key for key in own[0][0].place.keys if key not in texts]:
            reason = f"nothing would be shown for {', '.join(lacking)}; fill every part of a new message"
            refused |= dict.fromkeys(texts, reason)
        else:
            messages.append(f"{name} ={value}{attributes}")
    if refused:
        raise Unwritable(refused)
    if messages:
        yield document.appended(document.line_end.join(messages))


def _spelled(document: Document, text: str, indent: str) -> str:
    if "\n" not in text:
        return f" {text}"
    return re.sub(r"\n(?!\n)", f"\n{indent}{_INDENT}", f"\n{text}").replace("\n", document.line_end)


FORMAT = Monolingual(_entries, _changed, _added, source_entries=_source_entries, compared=_compared).format(
    "Fluent", (".ftl",), syntax="fluent"
)
