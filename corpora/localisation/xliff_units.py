"""Finds the segments of XLIFF's units, and what the file says of each."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from configs.limits import MAX_DOCUMENT_BYTES
from configs.reading import Reading
from corpora import languages
from corpora.files import check_size
from corpora.localisation import xml_units
from corpora.localisation.inline import MEMOQ, is_protected, text_of
from corpora.localisation.xml_units import Element
from corpora.segments import Details, Plural, Segment, checked

PHRASE = "http://www.memsource.com/mxlf/2.0"
# The starts of the states, qualifiers and statuses that say that nobody has confirmed a segment.
_STANDARD_DRAFT = "new|needs-|initial|rejected|mt-suggestion|tm-suggestion|leveraged-mt|fuzzy-match"
_VENDORS_DRAFT = "Draft|NotStarted|PreTranslated|MachineTranslated|PartiallyEdited|Assembled|Rejected"
_DRAFT = re.compile(f"{_STANDARD_DRAFT}|{_VENDORS_DRAFT}")
# Xcode's ids for a plural form, from a .stringsdict and from a string catalogue.
_FORM = re.compile(rf"(?:/|plural\.)({'|'.join(languages.PLURAL_FORMS)})(?::dict/:string)?$")
_FROM_XCODE = (".strings", ".stringsdict", ".xcstrings")
_SPACE = "http://www.w3.org/XML/1998/namespace space"
_CODE = re.compile(r"</?[gx]\w*/?>")


class Part(NamedTuple):
    """A segment, with the elements that it was read from."""

    segment: Segment
    name: str  # its `mid` or `id` within the unit
    source: Element
    target: Element | None
    details: Element | None  # Trados's `sdl:seg`


class _Piece(NamedTuple):
    name: str
    # The element that has its state.
    holder: Element
    source: Element | None
    target: Element | None


def units(path: Path, reading: Reading) -> Iterator[tuple[Element, list[Part]]]:
    """Yields each unit with its segments, but for locked and non-translatable ones."""
    check_size(path, MAX_DOCUMENT_BYTES)
    files: dict[int, int] = {}
    for count, unit in enumerate(xml_units.elements(path, reading, ["xliff"], ("trans-unit", "unit")), 1):
        file = next((element.start for element in unit.lineage() if element.name == "file"), 0)
        # An id is unique only within its <file>.
        number = files.setdefault(file, len(files) + 1)
        name = (f"{number}/" if number > 1 else "") + (unit.get("id") or unit.get("resname") or str(count))
        if not _is_locked(unit) and (parts := list(_parts(unit, name, f"{path}, line {unit.line}"))):
            yield unit, parts


def _is_locked(unit: Element) -> bool:
    translate = next(filter(None, (element.get("translate") for element in unit.lineage())), "yes")
    if unit.get(f"{MEMOQ} locked") == "locked" or unit.get(f"{PHRASE} locked") == "true":
        return True
    return translate == "no" and all(inner.get("translate") != "yes" for inner in xml_units.descendants(unit))


def _parts(unit: Element, name: str, place: str) -> Iterator[Part]:
    pieces, about = list(_pieces(unit)), _details(unit)
    details = {seg.get("id"): seg for listed in unit.below("seg-defs") for seg in listed.all("seg")}
    if len(pieces) > 1:
        about = about._replace(movable_codes=_moved_codes(pieces), max_length=0)
    for own, holder, source, target in pieces:
        if source is None:
            raise UserError(f"{place}: the unit has no <source>. Export the file again.")
        detail = details.get(own.replace("_x0020_", " "))
        texts = text_of(source), text_of(target)
        if (detail and detail.get("locked") == "true") or is_protected(source) or not "".join(texts).strip():
            continue
        own_id, draft = f"{name}:{own}" if len(pieces) > 1 else name, _is_draft(unit, holder, detail)
        located = about._replace(line=(target or source).line, plural=_plural(unit, texts[0], about.language))
        segment = Segment(own_id, *texts, draft=draft, details=located)
        yield Part(checked(segment, place), own, source, target, detail)
        # Text within a code, such as a picture's description, is a segment of its own.
        inner = zip(source.below("sub"), target.below("sub") if target else (), strict=False)
        for number, both in enumerate(inner, start=1):
            segment = Segment(
                f"{own_id}:sub{number}", text_of(both[0]), text_of(both[1]), draft=draft, details=located
            )
            yield Part(checked(segment, place), f"sub{number}", both[0], both[1], detail)


def _is_draft(unit: Element, holder: Element, detail: Element | None) -> bool:
    states = [
        holder.get("state") or ("initial" if holder.name == "segment" else holder.get("state-qualifier")),
        holder.get("state-qualifier") if holder.get("state-qualifier").startswith("rejected") else "",
        unit.get(f"{MEMOQ} status"),
        (detail.get("conf") or "Draft") if detail else "",
    ]
    unconfirmed = unit.get("approved") == "no" or unit.get(f"{PHRASE} confirmed") == "0"
    return unconfirmed or (unit.get("approved") != "yes" and any(map(_DRAFT.match, states)))


def _details(unit: Element) -> Details:
    def inherited(*names: str) -> str:
        return next(filter(None, (above.get(name) for above in unit.lineage() for name in names)), "")

    notes = (
        note for note in unit.below("note") if "postedit" not in (note.get("from"), note.get("category"))
    )
    # A width counts pixels unless it says otherwise.
    limit = inherited("maxwidth") if inherited("size-unit") == "char" else unit.get(f"{MEMOQ} maxlengthchars")
    formats = set() if inherited(_SPACE) == "preserve" else {"loose-space"}
    if inherited("original").endswith(_FROM_XCODE):
        formats.add("apple")
    return Details(
        source_language=languages.normalised(inherited("source-language", "srcLang")),
        language=languages.normalised(inherited("target-language", "trgLang")),
        note=" ".join(note.text.strip() for note in notes),
        max_length=int(limit) if re.fullmatch("[0-9]{1,6}", limit) else 0,
        formats=frozenset(formats),
    )


def _plural(unit: Element, source: str, language: str) -> Plural | None:
    form = found[1] if (found := _FORM.search(unit.get("id"))) else ""
    if unit.parent and unit.parent.get("restype") == "x-gettext-plurals":
        forms = dict(enumerate(languages.plural_counts(language)))
        index = re.search(r"\[(\d)\]$", unit.get("id"))
        form = forms.get(int(index[1]), "other") if index else ""
    return Plural(form, languages.stands_for_one_number(form, language), source, source) if form else None


def _moved_codes(pieces: Sequence[_Piece]) -> frozenset[str]:
    """Returns the codes that the unit's translation has, but in another segment than its source."""
    lost, gained = set(), set()
    for piece in pieces:
        theirs, ours = set(_CODE.findall(text_of(piece.source))), set(_CODE.findall(text_of(piece.target)))
        lost |= theirs - ours
        gained |= ours - theirs
    return frozenset(lost & gained)


def _pieces(unit: Element) -> Iterator[_Piece]:
    if unit.name == "unit":
        for number, segment in enumerate(unit.all("segment"), start=1):
            name = segment.get("id") or str(number)
            yield _Piece(name, segment, segment.first("source"), segment.first("target"))
        return
    target = unit.first("target")
    sources, targets = marks(unit.first("seg-source")), marks(target)
    if sources and (targets or not text_of(target).strip()):
        yield from (_Piece(mid, target or unit, source, targets.get(mid)) for mid, source in sources.items())
    else:
        yield _Piece(next(iter(sources), ""), target or unit, unit.first("source"), target)


def marks(element: Element | None) -> dict[str, Element]:
    """Returns the segments of an XLIFF 1.2 source or target, by `mid`."""
    found: dict[str, Element] = {}
    for mark in _segment_marks(element) if element else ():
        mid = mark.get("mid")
        found[mid if mid and mid not in found else f"{mid}#{len(found) + 1}"] = mark
    return found


def _segment_marks(element: Element) -> Iterator[Element]:
    for child in element.children:
        if child.get("mtype") == "seg":
            yield child
        else:
            yield from _segment_marks(child)
