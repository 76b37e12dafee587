"""XLIFF 1.x and 2.x, with the dialects of Trados (SDL), memoQ and Phrase."""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from configs.limits import MAX_DOCUMENT_BYTES
from configs.reading import Reading
from corpora.files import check_size
from corpora.localisation import xml_units
from corpora.localisation.inline import MEMOQ, is_protected, text_of
from corpora.localisation.xml_units import Element, Splicer
from corpora.tagging.segments import Segment, checked

AUTHOR = "postedit"
_PHRASE = "http://www.memsource.com/mxlf/2.0"
_DRAFTS = (
    "new",
    "needs-",
    "initial",
    "Draft",
    "NotStarted",
    "PreTranslated",
    "MachineTranslated",
    "PartiallyEdited",
)


class Part(NamedTuple):
    """A segment, with the elements that it was read from."""

    segment: Segment
    name: str  # its `mid` or `id` within the unit
    target: Element | None
    details: Element | None  # Trados's `sdl:seg`


def segments(path: Path, reading: Reading) -> Iterator[Segment]:
    return (part.segment for _, parts in units(path, reading) for part in parts)


def units(path: Path, reading: Reading) -> Iterator[tuple[Element, list[Part]]]:
    """Yields each unit with its segments, but for locked and non-translatable ones."""
    check_size(path, MAX_DOCUMENT_BYTES)
    files: dict[int, int] = {}
    for count, unit in enumerate(
        xml_units.elements(path, reading.encoding, "xliff", ("trans-unit", "unit")), 1
    ):
        file = next((element.start for element in unit.lineage() if element.name == "file"), 0)
        # An id is unique only within its <file>.
        number = files.setdefault(file, len(files) + 1)
        name = f"{number}/" * (number > 1) + (unit.get("id") or unit.get("resname") or str(count))
        if not _is_locked(unit) and (parts := list(_parts(unit, name, f"{path}, line {unit.line}"))):
            yield unit, parts


def _is_locked(unit: Element) -> bool:
    translate = next(filter(None, (element.get("translate") for element in unit.lineage())), "yes")
    return (
        translate == "no"
        or unit.get(f"{MEMOQ} locked") == "locked"
        or unit.get(f"{_PHRASE} locked") == "true"
    )


def _parts(unit: Element, name: str, place: str) -> Iterator[Part]:
    pieces = list(_pieces(unit))
    details = {seg.get("id"): seg for listed in unit.below("seg-defs") for seg in listed.all("seg")}
    for own, holder, source, target in pieces:
        if source is None:
            raise UserError(f"{place}: the unit has no <source>. Export the file again.")
        detail = details.get(own.replace("_x0020_", " "))
        texts = text_of(source), text_of(target)
        if (detail and detail.get("locked") == "true") or is_protected(source) or not "".join(texts).strip():
            continue
        states = [
            holder.get("state"),
            unit.get(f"{MEMOQ} status"),
            (detail.get("conf") or "Draft") if detail else "",
        ]
        draft = any(state.startswith(_DRAFTS) for state in states)
        segment = Segment(f"{name}:{own}" if len(pieces) > 1 else name, *texts, draft=draft)
        yield Part(checked(segment, place), own, target, detail)


def _pieces(unit: Element) -> Iterator[tuple[str, Element, Element | None, Element | None]]:
    """Yields each segment's name, the element that has its state, its source and its target."""
    if unit.name == "unit":
        for number, segment in enumerate(unit.all("segment"), start=1):
            yield segment.get("id") or str(number), segment, segment.first("source"), segment.first("target")
        return
    target = unit.first("target")
    sources, targets = marks(unit.first("seg-source")), marks(target)
    if sources and (targets or not text_of(target).strip()):
        yield from ((mid, target or unit, source, targets.get(mid)) for mid, source in sources.items())
    else:
        yield next(iter(sources), ""), target or unit, unit.first("source"), target


def marks(element: Element | None) -> dict[str, Element]:
    """Returns the segments of an XLIFF 1.2 source or target, by `mid`."""
    found: dict[str, Element] = {}
    for mark in _segment_marks(element) if element else ():
        mid = mark.get("mid")
        found[mid if mid and mid not in found else f"{mid}#{len(found) + 1}"] = mark
    return found


def _segment_marks(element: Element) -> Iterator[Element]:
    for child in element.children:
        yield from [child] if child.get("mtype") == "seg" else _segment_marks(child)


def with_notes(path: Path, reading: Reading, note_for: Callable[[Segment], str]) -> Iterator[bytes]:
    def change(parts: list[Part], splicer: Splicer) -> None:
        several = parts[0].segment.id.endswith(f":{parts[0].name}")
        texts = [f"Segment {part.name}: " * several + note_for(part.segment) for part in parts]
        (_note_2 if splicer.unit.name == "unit" else _note_1)(splicer, texts)

    changes = ((unit, functools.partial(change, parts)) for unit, parts in units(path, reading))
    return xml_units.rewritten(path, reading.encoding, changes)


def _note_1(splicer: Splicer, texts: list[str]) -> None:
    """The schema puts notes after the target, and before the elements of other namespaces."""
    unit = splicer.unit
    for note in unit.all("note"):
        if note.get("from") == AUTHOR:
            splicer.remove(note)
    last = [child for child in unit.children if child.namespace == unit.namespace][-1]
    before = next((child.start for child in unit.children if child.start > last.start), unit.close)
    splicer.insert(
        splicer.notes("note", f'from="{AUTHOR}" annotates="target"', texts), before, unit.children[0]
    )


def _note_2(splicer: Splicer, texts: list[str]) -> None:
    """The schema puts one <notes>, never empty, after the elements of other namespaces."""
    unit = splicer.unit
    ours = splicer.notes("note", f'category="{AUTHOR}" appliesTo="target"', texts)
    holder = unit.first("notes")
    kept = [note for note in holder.children if note.get("category") != AUTHOR] if holder else []
    if holder and kept:
        for note in set(holder.children) - set(kept):
            splicer.remove(note)
        splicer.insert(ours, holder.close, kept[0])
        return
    if holder:
        splicer.remove(holder)
    first = next(
        child for child in unit.children if child.namespace == unit.namespace and child is not holder
    )
    splicer.insert([splicer.tag("notes", "", "".join(ours))], first.start, first)
