"""Qt Linguist's `.ts` files."""

import functools
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from xml.sax.saxutils import escape

from configs.reading import Reading
from corpora import languages
from corpora.localisation import xml_splicing, xml_units
from corpora.localisation.format import Format
from corpora.localisation.xml_splicing import Splicer
from corpora.localisation.xml_units import Element
from corpora.segments import Details, Plural, Segment, checked

_FORMATS = frozenset({"qt"})


def segments(path: Path, reading: Reading) -> Iterator[Segment]:
    """An id is the context's name, the source and any comment, with `|` between, and then a form's `[N]`."""
    return (segment for _, forms in _messages(path, reading) for _, segment in forms)


def _messages(path: Path, reading: Reading) -> Iterator[tuple[Element, list[tuple[Element, Segment]]]]:
    context = ""
    for message in xml_units.elements(path, reading, ["TS"], ("name", "message")):
        translation = message.first("translation")
        if message.name == "name":
            context = message.text
        elif translation and translation.get("type") not in ("obsolete", "vanished"):
            yield message, list(_forms(message, translation, context, path))


def _forms(
    message: Element, translation: Element, context: str, path: Path
) -> Iterator[tuple[Element, Segment]]:
    source, comment, note = (_text(message.first(name)) for name in ("source", "comment", "extracomment"))
    *_, root = message.lineage()
    language, unfinished = languages.normalised(root.get("language")), translation.get("type") == "unfinished"
    name = message.get("id") or "|".join(filter(None, [context, source, comment]))
    details = Details(
        translation.line,
        languages.normalised(root.get("sourcelanguage")),
        language,
        note or comment,
        comment,
        formats=_FORMATS,
    )
    forms = translation.all("numerusform")
    # Qt orders its forms as CLDR does, for all but a few languages.
    names = list(languages.plural_counts(language))
    for number, holder in enumerate(forms or [translation]):
        segment_id, own = name, details
        if forms:
            form = names[number] if len(names) == len(forms) else ""
            single = (
                languages.stands_for_one_number(form, language) if form else number == 0 and len(forms) > 1
            )
            missing = tuple(map(str, range(len(forms), min(len(names), 2)))) if number == 0 else ()
            plural = Plural(form or str(number), single, source, source, ("%n", "%Ln"), missing)
            segment_id, own = f"{name}[{number}]", details._replace(line=holder.line, plural=plural)
        text = _text(holder.first("lengthvariant") or holder)
        yield (
            holder,
            checked(
                Segment(segment_id, source, text, draft=unfinished, details=own),
                f"{path}, line {holder.line}",
            ),
        )


def _text(element: Element | None) -> str:
    """A control character is an element, since XML cannot hold it."""
    codes = (
        ((part, "") if isinstance(part, str) else ("", part.get("value")) for part in element.content)
        if element
        else ()
    )
    return "".join(
        text or (chr(int(code[1:], 16)) if re.fullmatch("x[01]?[0-9A-Fa-f]", code) else "")
        for text, code in codes
    )


def with_translations(path: Path, reading: Reading, new: Mapping[int, str]) -> bytes:
    def change(forms: list[tuple[Element, Segment]], texts: list[str | None], splicer: Splicer) -> None:
        for (holder, _), text in zip(forms, texts, strict=True):
            if text is not None:
                spelled = re.sub(
                    "[\0-\x08\x0b-\x1f]", lambda c: f'<byte value="x{ord(c[0]):x}"/>', escape(text)
                )
                splicer.fill(holder.first("lengthvariant") or holder, spelled)
        if all(text or segment.translation for (_, segment), text in zip(forms, texts, strict=True)):
            splicer.set(splicer.unit.all("translation")[0], "type", None)

    changes = xml_splicing.of_new_texts(_messages(path, reading), new)
    edits = ((unit, functools.partial(change, forms, texts)) for unit, forms, texts in changes)
    return b"".join(xml_splicing.rewritten(path, reading, edits))


FORMAT = Format("Qt Linguist", (".ts",), segments, with_translations, syntax="qt", mark=rb"<TS\b")
