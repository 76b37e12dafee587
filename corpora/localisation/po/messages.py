"""Turns a PO file's entries into segments."""

import functools
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from configs.errors import UserError
from configs.reading import Reading
from corpora import languages
from corpora.localisation.po import header, syntax
from corpora.localisation.po.header import Header
from corpora.localisation.po.syntax import Entry
from corpora.segments import Details, Plural, Segment, checked
from corpora.text import text_fault

Sources = Mapping[str, tuple[str, str]]
"""The singular and the plural text of each entry whose `msgid` is a key."""


class Message(NamedTuple):
    entry: Entry
    segments: list[Segment]
    header: Header


def messages(text: str, name: str, encoding: str, reading: Reading, sources: Sources) -> Iterator[Message]:
    """The header is a message with no segments."""
    if not text.strip("\ufeff \t\r\n"):
        raise UserError(f"{name}: is empty. Give a catalogue with entries.")
    about = header.parse("", 0, name, reading)
    for entry in syntax.entries(text, name, encoding):
        if key := entry.key:
            segments = _segments(entry, key, about, sources)
            for segment in segments:
                if text_fault(segment.source + segment.translation):
                    checked(segment, f"{name}, line {entry.line}")
            yield Message(entry, segments, about)
            continue
        if not about.line:
            about = header.parse(entry.get("msgstr"), entry.line, name, reading)
            # Sources are taken to be English, which in a translation into English they seldom are.
            if languages.base(about.language) == "en" and not about.source_language and not sources:
                texts = (own.get("msgid") for own in syntax.entries(text, name, encoding))
                about = about._replace(source_language=header.language_of(texts))
        yield Message(entry, [], about)


def _segments(entry: Entry, key: str, about: Header, sources: Sources) -> list[Segment]:
    notes = [comment[0][2:].strip() for comment in entry.comments if comment[0].startswith("#.")]
    max_length, formats = _declared(entry.flags)
    details = Details(
        line=entry.places[0][0],
        source_language=about.source_language,
        language=about.language,
        note=" ".join(notes),
        context=entry.get("msgctxt"),
        max_length=max_length,
        formats=formats,
        fuzzy="fuzzy" in entry.flags,
    )
    singular, general = sources.get(key) or (entry.get("msgid"), entry.get("msgid_plural"))
    if entry.is_plural:
        return list(_forms(entry, about, singular, general, details))
    return [Segment(key, singular, entry.forms[0], draft=details.fuzzy, details=details)]


def _forms(entry: Entry, about: Header, singular: str, general: str, details: Details) -> Iterator[Segment]:
    written = entry.forms
    texts = written + [""] * (about.forms - len(written))
    # gettext takes an entry for translated once its first form is, and shows the others even if they are
    # empty.
    absent = [form for form in range(about.forms) if not texts[form]] if any(texts) else []
    first = next((form for form, text in enumerate(texts) if text), None)
    for form, translation in enumerate(texts):
        counts = about.counts.get(form, ())
        plural = Plural(
            str(form),
            len(counts) <= 1,
            general,
            singular,
            missing=tuple(map(str, absent)) if form == first else (),
            counts=counts,
            absent=form in absent,
        )
        line = entry.places[min(form, len(written) - 1)][0]
        source = singular if 1 in counts and len(texts) > 1 else general
        own = details._replace(line=line, plural=plural)
        yield Segment(f"{entry.key}[{form}]", source, translation, draft=details.fuzzy, details=own)


@functools.lru_cache(256)
def _declared(flags: tuple[str, ...]) -> tuple[int, frozenset[str]]:
    """Returns an entry's length limit and its formats."""
    limits = [int(flag[11:]) for flag in flags if re.fullmatch("max-length:[0-9]{1,6}", flag)]
    formats = (flag.removesuffix("-format") for flag in flags if flag.endswith("-format"))
    return min(limits, default=0), frozenset(["gettext", *formats])
