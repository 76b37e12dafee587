"""TMX translation memories."""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path

from configs.errors import UserError
from configs.reading import Reading
from corpora.localisation import xml_units
from corpora.localisation.inline import text_of
from corpora.localisation.xml_units import Element, Splicer
from corpora.tagging.segments import Segment, checked

XML_LANG = "http://www.w3.org/XML/1998/namespace lang"
_PROPERTY = "x-postedit"


def segments(path: Path, reading: Reading) -> Iterator[Segment]:
    return (segment for _, segment in _units(path, reading))


def _units(path: Path, reading: Reading) -> Iterator[tuple[Element, Segment]]:
    """A unit that lacks one of the two languages is passed over."""
    declared, number, found, seen = "", 0, False, set()
    for unit in xml_units.elements(path, reading.encoding, "tmx", ("header", "tu")):
        if unit.name == "header":
            declared = unit.get("srclang")
            continue
        number, place, variants = number + 1, f"{path}, line {unit.line}", unit.all("tuv")
        if not found:
            seen |= set(map(_language, variants))
        targets = _in_language(variants, reading.target_language)
        others = [variant for variant in variants if not reading.target_language or variant not in targets]
        sources = _in_language(others, reading.source_language or unit.get("srclang") or declared)
        if not sources or not (targets := [variant for variant in targets if variant is not sources[0]]):
            continue
        if len(targets) > 1 or (len(sources) > 1 and len(variants) > 2):
            raise UserError(
                f"{place}: the unit has the languages {', '.join(map(_language, variants))}. Choose two "
                "with --source_language and --target_language."
            )
        found, texts = True, (text_of(variant.first("seg")) for variant in (sources[0], targets[0]))
        yield unit, checked(Segment(unit.get("tuid") or str(number), next(texts), next(texts)), place)
    if number and not found:
        raise UserError(
            f"{path}: no unit has both languages; it has {', '.join(sorted(seen)[:20]) or 'none'}. Choose "
            "two with --source_language and --target_language."
        )


def _language(variant: Element) -> str:
    return variant.get(XML_LANG) or variant.get("lang")


def _in_language(variants: list[Element], wanted: str) -> list[Element]:
    """`en` stands for `en-US`, and the reverse, unless there is a closer match."""
    wanted = wanted.lower().replace("_", "-")
    if wanted in ("", "*all*"):
        return variants
    codes = [(_language(variant).lower().replace("_", "-"), variant) for variant in variants]
    return [variant for code, variant in codes if code == wanted] or [
        variant for code, variant in codes if code.startswith(f"{wanted}-") or wanted.startswith(f"{code}-")
    ]


def with_notes(path: Path, reading: Reading, note_for: Callable[[Segment], str]) -> Iterator[bytes]:
    """Each target language has its own property, so that tagging one keeps the notes on another."""
    name = "-".join(
        [_PROPERTY, *filter(str.isalnum, reading.target_language.lower().replace("_", "-").split("-"))]
    )

    def change(segment: Segment, splicer: Splicer) -> None:
        for old in splicer.unit.all("prop"):
            if old.get("type") == name:
                splicer.remove(old)
        first = splicer.unit.all("tuv")[0]
        splicer.insert(splicer.notes("prop", f'type="{name}"', [note_for(segment)]), first.start, first)

    changes = ((unit, functools.partial(change, segment)) for unit, segment in _units(path, reading))
    return xml_units.rewritten(path, reading.encoding, changes)
