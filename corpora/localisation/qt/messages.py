"""Turns a Qt file's messages into segments."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from configs.reading import Reading
from corpora import languages
from corpora.localisation import xml_units
from corpora.localisation.qt import flaws, plurals
from corpora.localisation.xml_units import Element
from corpora.segments import Details, Flaw, Plural, Segment, checked

_FORMATS = frozenset({"qt"})


class Form(NamedTuple):
    # None for a plural form that the file lacks.
    holder: Element | None
    segment: Segment


def messages(path: Path, reading: Reading) -> Iterator[tuple[Element, list[Form]] | Flaw]:
    context, lacks_language = "", False
    texts: dict[tuple[str, ...], list[str]] = {}
    for element in xml_units.outline(path, xml_units.utf_8(path, reading), ["TS"], ("name", "message")):
        translation, forms = element.first("translation"), []
        if element.name == "name":
            context = element.text
        elif translation and translation.get("type") not in ("obsolete", "vanished"):
            forms = list(_forms(element, translation, context, path))
            yield element, forms
        if element.name == "TS":
            lacks_language = not element.get("language")
        elif lacks_language and any(form.segment.translation for form in forms[1:]):
            lacks_language = False
            yield Flaw(1, "", "file", "<TS> names no language, so lrelease keeps only one plural form")
        name = forms[0].segment.id if forms else ""
        for line, fault in flaws.faults(element):
            yield Flaw(line, name, "file", f"{fault}, which stops lrelease")
        if own := [form.segment.translation for form in forms]:
            first = forms[0].segment
            if texts.setdefault((context, name, first.details.context), own) != own and any(own):
                yield Flaw(first.details.line, name, "file", "is defined twice, and lrelease drops this one")


def _forms(message: Element, translation: Element, context: str, path: Path) -> Iterator[Form]:
    source, comment, note = (_text(message.first(name)) for name in ("source", "comment", "extracomment"))
    *_, root = message.lineage()
    name = message.get("id") or "|".join(filter(None, [context, source, comment]))
    unfinished = translation.get("type") == "unfinished"
    details = Details(
        line=translation.line,
        source_language=languages.normalised(root.get("sourcelanguage")),
        language=languages.normalised(root.get("language")),
        note=note or comment,
        context=comment,
        formats=_FORMATS,
    )
    holders = translation.all("numerusform")
    if not holders and (message.get("numerus") != "yes" or translation.text.strip()):
        segment = Segment(name, source, _shown(translation), draft=unfinished, details=details)
        yield Form(translation, checked(segment, f"{path}, line {details.line}"))
        return
    for number, (text, plural) in enumerate(_plurals(list(map(_shown, holders)), source, details.language)):
        holder = holders[number] if number < len(holders) else None
        own = details._replace(line=(holder or translation).line, plural=plural)
        segment = Segment(f"{name}[{number}]", source, text, draft=unfinished, details=own)
        yield Form(holder, checked(segment, f"{path}, line {own.line}"))


def _plurals(written: list[str], source: str, language: str) -> Iterator[tuple[str, Plural]]:
    rules = plurals.counts(language)
    texts = written + [""] * (len(rules) - len(written)) or [""]
    absent = [form for form in rules if not texts[form]] if any(texts) else []
    first = next((form for form, text in enumerate(texts) if text), None)
    for form, text in enumerate(texts):
        counts = rules.get(form, ())
        plural = Plural(
            str(form),
            len(counts) <= 1 if rules else form == 0 and len(texts) > 1,
            source,
            source,
            count_names=("%n", "%Ln"),
            missing=tuple(map(str, absent)) if form == first else (),
            counts=counts,
            absent=form in absent,
        )
        yield text, plural


def _shown(holder: Element) -> str:
    return _text(holder.first("lengthvariant") or holder)


def _text(element: Element | None) -> str:
    parts = element.content if element else ()
    return "".join(part if isinstance(part, str) else _control_character(part) for part in parts)


def _control_character(byte: Element) -> str:
    """It is an element, since XML cannot hold it."""
    code = byte.get("value")
    return chr(int(code[1:], 16)) if re.fullmatch("x[01]?[0-9A-Fa-f]", code) else ""
