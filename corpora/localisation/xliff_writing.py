"""Puts new translations into XLIFF, and sets their state in each dialect's own way."""

import functools
from collections.abc import Iterable, Mapping
from pathlib import Path

from configs.reading import Reading
from corpora.localisation import inline, xml_splicing, xml_units
from corpora.localisation.inline import MEMOQ
from corpora.localisation.xliff_units import PHRASE, Part, units
from corpora.localisation.xml_splicing import Splicer
from corpora.localisation.xml_units import Element


def with_translations(path: Path, reading: Reading, new: Mapping[int, str]) -> bytes:
    changes = xml_splicing.of_new_texts(units(path, reading), new)
    edits = ((unit, functools.partial(_change, parts, texts)) for unit, parts, texts in changes)
    return b"".join(xml_splicing.rewritten(path, reading, edits))


def _change(parts: list[Part], texts: list[str | None], splicer: Splicer) -> None:
    unit = splicer.unit
    # A code may have moved from another segment of the unit.
    elsewhere = [element for part in parts for element in (part.target, part.source) if element]
    changed = [(part, text) for part, text in zip(parts, texts, strict=True) if text is not None]
    for part, text in changed:
        content = inline.as_markup(text, [*filter(None, [part.target, part.source]), *elsewhere], splicer)
        if part.target:
            splicer.fill(part.target, content)
        elif part.source.name == "source":
            _add_target(splicer, part.source, content)
        if part.details:
            splicer.set(part.details, "conf", "Translated")
        if unit.name == "unit" and (segment := _enclosing(part.source, "segment")):
            splicer.set(segment, "state", "translated")
            splicer.set(segment, "subState", None)
    if unit.name == "trans-unit":
        _add_segmented_target(splicer, changed, elsewhere)
        if not any(text is None and part.segment.draft for part, text in zip(parts, texts, strict=True)):
            _confirm(splicer)


def _enclosing(element: Element, name: str) -> Element | None:
    return next((above for above in element.lineage() if above.name == name), None)


def _add_target(splicer: Splicer, after: Element, content: str) -> None:
    after = (after.parent and after.parent.first("seg-source")) or after
    state = 'state="translated"' if splicer.unit.name == "trans-unit" else ""
    splicer.insert_after(splicer.tag("target", state, content), after)


def _add_segmented_target(
    splicer: Splicer, changed: Iterable[tuple[Part, str]], coded: list[Element]
) -> None:
    """A unit that was split into segments and never translated has no target to put them in."""
    segmented, target = splicer.unit.first("seg-source"), splicer.unit.first("target")
    texts = {part.source: text for part, text in changed if not part.target and part.source.name == "mrk"}
    if not segmented or not texts or (target and target.children):
        return

    def copied(element: Element) -> str:
        if element.get("mtype") == "seg":
            return inline.as_markup(texts.get(element, ""), [element, *coded], splicer)
        runs = xml_units.runs(element)
        return "".join(inline.escaped(run) if is_text else around(run) for is_text, run in runs)

    def around(element: Element) -> str:
        opening, closing = splicer.tags_of(element)
        return opening + copied(element) + closing

    if target:
        splicer.fill(target, copied(segmented))
    else:
        _add_target(splicer, segmented, copied(segmented))


def _confirm(splicer: Splicer) -> None:
    """Trados keeps a state for each segment. The others keep one for the whole unit."""
    unit = splicer.unit
    if unit.get(f"{MEMOQ} status"):
        splicer.set(unit, "status", "ManuallyConfirmed")
    elif unit.get(f"{PHRASE} confirmed") == "0":
        splicer.set(unit, "confirmed", "1")
    elif (target := unit.first("target")) and not any(unit.below("seg-defs")):
        splicer.set(target, "state", "translated")
        splicer.set(target, "state-qualifier", None)
    if unit.get("approved") == "no":
        splicer.set(unit, "approved", None)
