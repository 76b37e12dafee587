"""Puts new translations into a PO file, and refuses those that msgfmt would."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from corpora.localisation.documents import Document, Edit
from corpora.localisation.po import syntax
from corpora.localisation.po.flaws import differing_ends
from corpora.localisation.po.messages import Message
from corpora.localisation.unwritable import Unwritable


def rewritten(document: Document, messages: Iterable[Message], new: Mapping[int, str]) -> bytes:
    edits: list[Edit] = []
    refused: dict[str, str] = {}
    numbers = itertools.count()
    for message in messages:
        texts = [new.get(next(numbers)) for _ in message.segments]
        if any(text is not None for text in texts):
            refused.update(_refusals(message, texts))
            edits += _edits(message, texts, document.line_end)
    if refused:
        raise Unwritable(refused)
    return document.edited(edits)


def _is_fuzzy_after(message: Message, texts: Sequence[str | None]) -> bool:
    """An entry is no longer fuzzy once each of its forms has been corrected or accepted."""
    return "fuzzy" in message.entry.flags and None in texts[: message.header.forms or None]


def _refusals(message: Message, texts: Sequence[str | None]) -> Iterator[tuple[str, str]]:
    pairs = list(zip(message.segments, texts, strict=True))
    as_a_whole = "" if _is_fuzzy_after(message, texts) else _plural_refusal(message, texts)
    for segment, text in pairs:
        if text and (ends := differing_ends(segment.source, text)):
            yield segment.id, f"only one of it and its source {ends} with a line break, which stops msgfmt"
        elif text is not None and as_a_whole:
            yield segment.id, as_a_whole


def _plural_refusal(message: Message, texts: Sequence[str | None]) -> str:
    entry, segments, header = message
    if not entry.is_plural:
        return ""
    after = [text or segment.translation for segment, text in zip(segments, texts, strict=True)]
    is_new = not entry.forms[0] or "fuzzy" in entry.flags
    if is_new and header.lacks_formula:
        return "the file's header has no Plural-Forms, which a translated plural needs"
    if is_new and header.forms and any(after[header.forms :]):
        return f"it would have {len(after)} forms, but the header's nplurals is {header.forms}"
    empty = [str(form) for form, text in enumerate(after[: header.forms or None]) if not text]
    return f"gettext would show nothing for form {', '.join(empty)}; fill every form" if empty else ""


def _edits(message: Message, texts: Sequence[str | None], line_end: str) -> Iterator[Edit]:
    entry, _, header = message
    places = entry.places
    for (_, start, end), text in zip(places, texts, strict=False):
        if text is not None:
            yield start, end, syntax.spelled(text, line_end)
    last = places[-1][2]
    for form in range(len(places), len(texts)):
        yield last, last, f"{line_end}msgstr[{form}] {syntax.spelled(texts[form] or '', line_end)}"
    # A template has two forms, which is one too many for some languages.
    surplus = [*entry.forms[header.forms :], *texts[header.forms :]] if header.forms else []
    if surplus and not any(surplus):
        yield places[header.forms - 1][2], last, ""
    if "fuzzy" in entry.flags and not _is_fuzzy_after(message, texts):
        yield from ((*comment.span(), _settled(comment[0])) for comment in entry.comments)


def _settled(comment: str) -> str:
    """Takes out the fuzzy flag, and the earlier source that came with it."""
    if comment.startswith("#|"):
        return ""
    if not comment.startswith(syntax.FLAG_MARKS):
        return comment
    flags = comment[2:].rstrip("\r\n")
    others = list(
        filter(None, (re.sub(r"(?<!\S)fuzzy(?!\S)", "", flag).strip() for flag in flags.split(",")))
    )
    return f"{comment[:2]} {', '.join(others)}{comment[2 + len(flags) :]}" if others else ""
