"""XLIFF 1.x and 2.x, with the dialects of Trados (SDL), memoQ and Phrase."""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path

from configs.reading import Reading
from corpora.localisation import xml_splicing
from corpora.localisation.format import Format
from corpora.localisation.xliff_units import Part, units
from corpora.localisation.xliff_writing import with_translations
from corpora.localisation.xml_splicing import Splicer
from corpora.segments import Flaw, Segment

_ENDINGS = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff")
AUTHOR = "postedit"


def _scan(path: Path, reading: Reading) -> Iterator[Segment | Flaw]:
    """Some tools number their units anew in each group, so only an id with the same source is a repeat."""
    earlier: dict[int, int] = {}
    for _, parts in units(path, reading):
        for segment in (part.segment for part in parts):
            yield segment
            text = hash(segment.translation)
            if earlier.setdefault(hash((segment.id, segment.source)), text) != text:
                yield Flaw(
                    segment.details.line, segment.id, "file", "is defined twice, with two translations"
                )


def with_notes(path: Path, reading: Reading, note_for: Callable[[Segment], str]) -> Iterator[bytes]:
    def change(parts: list[Part], splicer: Splicer) -> None:
        several = len(parts) > 1 or parts[0].segment.id.endswith(f":{parts[0].name}")
        texts = [(f"Segment {part.name}: " if several else "") + note_for(part.segment) for part in parts]
        (_note_2 if splicer.unit.name == "unit" else _note_1)(splicer, texts)

    changes = ((unit, functools.partial(change, parts)) for unit, parts in units(path, reading))
    return xml_splicing.rewritten(path, reading, changes)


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


FORMAT = Format("XLIFF", _ENDINGS, _scan, with_translations, with_notes)
