"""The earlier and the competing versions that an XLIFF file keeps beside each target."""

from collections.abc import Iterator
from pathlib import Path

from configs.reading import Reading
from corpora.histories.history import Credit, History
from corpora.localisation import xliff_units, xml_units
from corpora.localisation.inline import MEMOQ, text_of
from corpora.localisation.xliff_units import Part
from corpora.localisation.xml_units import XML_LANG, Element

Phases = dict[tuple[int, str], Credit]
Found = tuple[str, Credit, bool]
"""A text, its credit, and whether it is an earlier version of the target and not a rival."""


def histories(path: Path, reading: Reading) -> Iterator[History]:
    phases = {
        (_file(phase).start, phase.get("phase-name")): Credit(
            *map(phase.get, ("contact-name", "process-name", "date"))
        )
        for phase in xml_units.elements(path, reading, ["xliff"], ["phase"])
    }
    for unit, parts in xliff_units.units(path, reading):
        for part in parts:
            history = History(part.segment.source, str(path), part.segment.id)
            found = [*_alternatives(unit, part, phases, len(parts)), *_of_tools(unit, part, len(parts))]
            earlier = [(text, credit) for text, credit, is_earlier in found if is_earlier]
            if all(credit.timestamp for _, credit in earlier):
                earlier.sort(key=lambda version: version[1].timestamp)
            for text, credit in earlier:
                history.edit(text, credit)
            if (untracked := text_of(part.target, untracked=True)) != part.segment.translation:
                history.edit(untracked, Credit(origin="before tracked changes"))
            history.edit(part.segment.translation, _credit(unit, part, phases))
            for text, credit, is_earlier in found:
                if not is_earlier:
                    history.add(text, -1, credit)
            yield history


def _file(element: Element) -> Element:
    return next((above for above in element.lineage() if above.name == "file"), element)


def _phase(phases: Phases, *elements: Element | None) -> Credit:
    keys = ((_file(element).start, element.get("phase-name")) for element in elements if element)
    return next((phases[key] for key in keys if key in phases), Credit())


def _credit(unit: Element, part: Part, phases: Phases) -> Credit:
    if part.details:
        values = {value.get("key"): text_of(value) for value in part.details.all("value")}
        return Credit(values.get("last_modified_by", ""), part.details.get("origin"))
    return _memoq(unit) if unit.get(f"{MEMOQ} status") else _phase(phases, unit.first("target"), unit)


def _memoq(unit: Element) -> Credit:
    return Credit(
        *(unit.get(f"{MEMOQ} {name}") for name in ("lastchanginguser", "status", "lastchangedtimestamp"))
    )


def _alternatives(unit: Element, part: Part, phases: Phases, count: int) -> Iterator[Found]:
    """XLIFF 1.2's <alt-trans>. Fuzzy matches and other languages are no versions of this sentence."""
    language = _file(unit).get("target-language").lower()[:2]
    for other in unit.all("alt-trans"):
        kind, source = other.get("alttranstype") or "proposal", other.first("source")
        if kind == "reference" or other.get("mid") not in ("", part.name):
            continue
        if source and not _same(source, part.segment.source, text_of(unit.first("source"))):
            continue
        for target in other.all("target"):
            own = xliff_units.marks(target).get(part.name) or (
                target if other.get("mid") or count == 1 else None
            )
            if own and (target.get(XML_LANG) or language).lower().startswith(language):
                credit = _phase(phases, target, other)
                origin = other.get("origin") or credit.origin or kind
                yield text_of(own), credit._replace(origin=origin), kind == "previous-version"


def _of_tools(unit: Element, part: Part, count: int) -> Iterator[Found]:
    """memoQ's historical units, and XLIFF 2's change tracking and translation candidates."""
    for old in unit.below("historical-unit") if count == 1 else ():
        yield text_of(next(old.below("target"), None)), _memoq(old), True
    for revisions in unit.below("revisions"):
        if revisions.get("appliesTo") == "target" and (count == 1 or revisions.get("ref") == part.name):
            for revision in revisions.all("revision"):
                credit = Credit(revision.get("author"), "revision", revision.get("datetime"))
                yield from (
                    (text_of(i), credit, True) for i in revision.all("item") if i.get("property") == "content"
                )
    for match in unit.below("match"):
        if match.get("reference") != "yes" and _same(next(match.below("source"), None), part.segment.source):
            yield (
                text_of(next(match.below("target"), None)),
                Credit(origin=match.get("origin") or match.get("type")),
                False,
            )


def _same(source: Element | None, *texts: str) -> bool:
    return text_of(source).split() in (text.split() for text in texts)
