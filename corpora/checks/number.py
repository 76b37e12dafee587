"""A number that is lost, changed or added, or that has another sign or unit."""

import re
from collections.abc import Iterator, Sequence

from corpora.checks.quantities import Quantity, Value, is_spelled_out, quantities
from corpora.segments import Segment
from corpora.syntaxes.prose import prose

_DIGIT = re.compile(r"\d")
# A number with all that could change how it is read.
_IN_CONTEXT = re.compile(r"[-−–]?\d+(?![.,]\d{3})(?:[.,:]\d+| ?(?:[°µμ]|[mkcd]?[glm]\b|[KMGT]B\b|[mb]il))?")
_QT = re.compile(r"%L?[1-9]\d?(?![.,]?\d)")
_MINUS_IN_WORDS = re.compile(
    r"(?i)minus|negativ|moins|menos|meno|below|unter|минус|零下|负|マイナス|氷点下|영하|\d-"
)
_TWELVE_HOURS = 12


def faults(segment: Segment) -> Iterator[str]:
    if not _DIGIT.search(segment.source) and not _DIGIT.search(segment.translation):
        return
    details = segment.details
    source, translation = prose(segment.source), prose(segment.translation)
    if _QT.search(segment.source) and not _is_turkish_percentage(segment):
        source, translation = (prose(_QT.sub(" ", text)) for text in (segment.source, segment.translation))
    if _plainly_alike(source, translation):
        return
    theirs, ours = quantities(source, details.source_language), quantities(translation, details.language)
    lost, added = (
        _unmatched(theirs, ours, source + translation),
        _unmatched(ours, theirs, source + translation),
    )
    yield from _changed_in_place(theirs, ours, translation, source)
    if lost and added:
        yield from (f"{quantity.text} is missing" for quantity in lost)
        return
    for quantity in lost:
        if not _is_excused(quantity, segment, translation, details.language):
            yield f"{quantity.text} is missing"
    for quantity in added:
        # Many languages write "a", "each" or "daily" with a 1.
        if quantity.values != {1} and not _is_excused(
            quantity, segment, source, details.source_language or "en"
        ):
            yield f"{quantity.text} was added"


def _is_turkish_percentage(segment: Segment) -> bool:
    """`%20` is no placeholder of Qt's where the translation has `20%`."""
    numbers = (re.escape(match[0][1:]) for match in _QT.finditer(segment.source))
    return any(re.search(rf"(?<![%\d]){number}\s?%(?!\d)", segment.translation) for number in numbers)


def _plainly_alike(source: str, translation: str) -> bool:
    """Most translations keep their numbers letter for letter, and need no closer look."""
    if _IN_CONTEXT.findall(source) != _IN_CONTEXT.findall(translation):
        return False
    both = f"{source} {translation}"
    return not (re.search(r"\d(?:[.,]\d{3}| ?[万亿億만억千毫克])", both) or re.search("[Mm](?i:il+i)", both))


def _unmatched(these: Sequence[Quantity], others: Sequence[Quantity], both_texts: str) -> list[Quantity]:
    """Dates, times and versions are compared part by part, and so is any number with one of those."""
    values = {value for other in others for value in other.multiplied or other.values}
    # A word that multiplies may not be known in the other language.
    bare = {value for other in others if other.multiplied for value in other.values}
    measures = {_measure(other, value) for other in others if other.unit for value in other.values}
    parts = {part for other in others for part in other.parts}
    listed = {
        part
        for other in others
        if not other.values or _may_be_a_date(other, both_texts)
        for part in other.parts
    }

    def is_matched(one: Quantity) -> bool:
        if one.multiplied:
            return bool(one.multiplied & values or one.values & (values - bare))
        if one.values & (values | bare | listed) or (
            one.unit and {_measure(one, v) for v in one.values} & measures
        ):
            return True
        if one.values and not _may_be_a_date(one, both_texts):
            return False
        # Zero minutes may be left out, and a month spelled out or an hour counted from noon.
        left = one.parts - parts - {0}
        return not left or (len(left) == 1 and len(one.parts) > 2 and max(left) <= _TWELVE_HOURS)

    return [one for one in these if not is_matched(one)]


def _may_be_a_date(quantity: Quantity, both_texts: str) -> bool:
    """`19.30` and `5.3.` have a value, and may be a time or a date all the same."""
    if quantity.unit or not re.fullmatch(r"\d\d?\.\d\d?", quantity.text):
        return False
    return bool(
        re.search(
            r"\d:\d\d|\d ?[ap]\.?m\b|\d/\d|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)", both_texts
        )
    )


def _measure(quantity: Quantity, value: Value) -> tuple[int | None, Value]:
    dimension, size = quantity.unit or (None, 1)
    return dimension, value * size


def _changed_in_place(
    theirs: Sequence[Quantity], ours: Sequence[Quantity], translation: str, source: str
) -> Iterator[str]:
    by_value: dict[object, list[Quantity]] = {}
    for quantity in ours:
        for value in quantity.values:
            by_value.setdefault(value, []).append(quantity)
    for one in theirs:
        same = [other for value in one.values for other in by_value.get(value, ())]
        if same and all(other.negative != one.negative for other in same):
            signed, unsigned = (source, translation) if one.negative else (translation, source)
            is_range = len(theirs) > 1 and re.search(r"\d\s*\S{0,3}\s[-−–]\d", signed)
            if not is_range and not _MINUS_IN_WORDS.search(unsigned):
                yield f"{one.text} has another sign"
        units = [other.unit for other in same]
        if one.unit and same and all(unit and unit[0] == one.unit[0] and unit != one.unit for unit in units):
            yield f"{one.text} has another unit"


def _is_excused(quantity: Quantity, segment: Segment, other_text: str, language: str) -> bool:
    """One side alone has this number."""
    if quantity.in_word or (segment.details.plural and quantity.values <= {0, 1, 2} and quantity.values):
        return True
    return any(
        is_spelled_out(value, other_text, language) for value in quantity.multiplied or quantity.values
    )
