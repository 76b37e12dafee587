"""TMX translation memories."""

import functools
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from configs.reading import Reading
from corpora import languages
from corpora.localisation import inline, xml_splicing, xml_units
from corpora.localisation.format import Format
from corpora.localisation.inline import text_of
from corpora.localisation.xml_splicing import Splicer
from corpora.localisation.xml_units import XML_LANG, Element
from corpora.segments import Details, Segment, checked

_PROPERTY = "x-postedit"
_ANY = ("", "*all*")


class _Pair(NamedTuple):
    segment: Segment
    source: Element | None
    target: Element | None


def segments(path: Path, reading: Reading) -> Iterator[Segment]:
    return (pair.segment for _, pairs in _units(path, reading) for pair in pairs)


def _units(path: Path, reading: Reading) -> Iterator[tuple[Element, list[_Pair]]]:
    """A unit that lacks one of the two languages is passed over."""
    declared, number, found, seen = "", 0, False, set()
    for unit in xml_units.elements(path, reading, ["tmx"], ("header", "tu")):
        if unit.name == "header":
            declared = unit.get("srclang")
            continue
        number, place, variants = number + 1, f"{path}, line {unit.line}", unit.all("tuv")
        if not found:
            seen |= set(map(_language, variants))
        targets = _in_language(variants, reading.target_language)
        others = [variant for variant in variants if not reading.target_language or variant not in targets]
        named = (reading.source_language, unit.get("srclang"), declared)
        source_language = next((code for code in named if code.lower() not in _ANY), "")
        sources = _in_language(others, source_language)
        if not sources or not (targets := [variant for variant in targets if variant is not sources[0]]):
            continue
        # A second wording of the source is no translation.
        targets = [variant for variant in targets if _language(variant) != _language(sources[0])] or targets
        if len({_language(variant).lower() for variant in targets}) > 1:
            raise UserError(
                f"{place}: the unit has the languages {', '.join(map(_language, variants))}. Choose two "
                "with --source_language and --target_language."
            )
        # Where any language may be the source, the first unit decides for all.
        if declared.lower() in _ANY:
            declared = _language(sources[0])
        found = True
        name = unit.get("tuid") or str(number)
        names = [name, *(f"{name}:{i}" for i in range(2, len(targets) + 1))]
        pairs = [_pair(own, sources[0], target, place) for own, target in zip(names, targets, strict=True)]
        yield unit, pairs
    if number and not found:
        raise UserError(
            f"{path}: no unit has both languages; it has {', '.join(sorted(seen)[:20]) or 'none'}. Choose "
            "two with --source_language and --target_language."
        )


def _pair(name: str, source: Element, target: Element, place: str) -> _Pair:
    details = Details(
        line=target.line,
        source_language=languages.normalised(_language(source)),
        language=languages.normalised(_language(target)),
        note=" ".join(note.text for note in source.parent.all("note")) if source.parent else "",
        formats=frozenset({"loose-space"}),
    )
    theirs, ours = source.first("seg"), target.first("seg")
    return _Pair(checked(Segment(name, text_of(theirs), text_of(ours), details=details), place), theirs, ours)


def _language(variant: Element) -> str:
    return variant.get(XML_LANG) or variant.get("lang")


def _in_language(variants: list[Element], wanted: str) -> list[Element]:
    """`en` stands for `en-US`, and the reverse, unless there is a closer match."""
    wanted = wanted.lower().replace("_", "-")
    if wanted in _ANY:
        return variants
    codes = [(_language(variant).lower().replace("_", "-"), variant) for variant in variants]
    return [variant for code, variant in codes if code == wanted] or [
        variant for code, variant in codes if code.startswith(f"{wanted}-") or wanted.startswith(f"{code}-")
    ]


def with_notes(path: Path, reading: Reading, note_for: Callable[[Segment], str]) -> Iterator[bytes]:
    """Each target language has its own property, so that tagging one keeps the notes on another."""
    subtags = re.split("[-_]", reading.target_language.lower())
    name = "-".join([_PROPERTY, *filter(str.isalnum, subtags)])

    def change(pairs: list[_Pair], splicer: Splicer) -> None:
        for old in splicer.unit.all("prop"):
            if old.get("type") == name:
                splicer.remove(old)
        first = splicer.unit.all("tuv")[0]
        notes = splicer.notes("prop", f'type="{name}"', [note_for(pair.segment) for pair in pairs])
        splicer.insert(notes, first.start, first)

    changes = ((unit, functools.partial(change, pairs)) for unit, pairs in _units(path, reading))
    return xml_splicing.rewritten(path, reading, changes)


def with_translations(path: Path, reading: Reading, new: Mapping[int, str]) -> bytes:
    def change(pairs: list[_Pair], texts: list[str | None], splicer: Splicer) -> None:
        for (_, source, target), text in zip(pairs, texts, strict=True):
            if text is not None and source and target:
                splicer.fill(target, inline.as_markup(text, [target, source], splicer))

    changes = xml_splicing.of_new_texts(_units(path, reading), new)
    edits = ((unit, functools.partial(change, pairs, texts)) for unit, pairs, texts in changes)
    return b"".join(xml_splicing.rewritten(path, reading, edits))


FORMAT = Format("TMX", (".tmx",), segments, with_translations, with_notes)
