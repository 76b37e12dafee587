"""A number that is lost, changed, added or swapped, or that has another sign or unit."""

import re
from collections.abc import Iterator, Sequence

from corpora import languages
from corpora.checks.number_words import is_spelled_out, knows_numbers, period_at
from corpora.checks.quantities import Quantity, Value, quantities
from corpora.checks.rule import Note
from corpora.segments import Segment
from corpora.syntaxes import prose

_DIGIT = re.compile(r"\d")
# A number with all that could change how it is read.
_IN_CONTEXT = re.compile(r"[-−–]?\d+(?![.,]\d{3})(?:[.,:]\d+| ?(?:[°µμ]|[mkcd]?[glm]\b|[KMGT]B\b|[mb]il))?")
_MINUS_IN_WORDS = re.compile(
    r"(?i)minus|negativ|moins|menos|meno|below|unter|минус|零下|负|マイナス|氷点下|영하|\d-|[-−–] \d"
)
# A telephone number or an account's number, which a translator replaces with one of their own country.
_EXAMPLE = re.compile(r"(?is)\b(?:e\.? ?g|ex|example|for instance|such as|format)\b.{0,200}?\d[\dX -]{5}")
_IN_BRACKETS = re.compile(r"[(（][^()（）]*$")
# These say "two days" with a form of the noun alone.
_WITH_A_DUAL = ("ar", "he", "sl", "mt", "hsb", "dsb", "ga", "gd", "cy", "br")
_MONTHS = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
_SIGN_OF_A_DATE = re.compile(rf"\d:\d\d|\d ?[ap]\.?m\b|\d/\d|\b(?:{_MONTHS})")
_IN_A_RANGE = re.compile(r"\d\s?[-–~～]\s?$")
# "8-digit" and "3 times" are one word in many languages.
_OF_A_COMPOUND = re.compile(r"-|\s?(?:times|x)\b")
# Of hours, days, weeks or months, these have names of their own, such as "a fortnight".
_ROUND_PERIODS = (2, 3, 6, 7, 12, 14, 15, 24, 30, 48, 60, 90, 180, 365)
_OF_A_PHRASE = ("24/7", "1:1", "1/2", "50/50")
_TWELVE_HOURS = 12
_YEARS = range(1900, 2100)
_LEAST_WORDS = 3
_LARGEST_IN_WORDS = 100


def faults(segment: Segment) -> Iterator[str]:
    if not _DIGIT.search(segment.source) and not _DIGIT.search(segment.translation):
        return
    source, translation = prose.pair(segment.source, segment.translation, segment.details.formats)
    if _plainly_alike(source, translation):
        return
    messages = _differences(segment, source, translation)
    yield from map(Note, messages) if _EXAMPLE.search(source) else messages


def _differences(segment: Segment, source: str, translation: str) -> Iterator[str]:
    details, both = segment.details, source + translation
    theirs, ours = quantities(source, details.source_language), quantities(translation, details.language)
    lost, added = _unmatched(theirs, ours, both), _unmatched(ours, theirs, both)
    yield from _changed_in_place(theirs, ours, translation, source)
    if lost and added:
        yield _listed(lost, "is missing", "are missing")
    elif lost := [one for one in lost if not _is_excused(one, segment, translation, details.language)]:
        message = _listed(lost, "is missing", "are missing")
        yield Note(message) if all(_may_go_unsaid(one, segment) for one in lost) else message
    elif added := [one for one in added if _is_new(one, segment, source)]:
        # A translator may explain a label, or add to a sentence in brackets.
        is_gloss = len(source.split()) < _LEAST_WORDS or all(map(_is_an_aside, added))
        message = _listed(added, "was added", "were added")
        yield Note(message) if is_gloss and not any(one.unit for one in added) else message
    else:
        yield from _swapped(theirs, ours, segment)


def _listed(found: Sequence[Quantity], of_one: str, of_several: str) -> str:
    texts = list(dict.fromkeys(quantity.text for quantity in found))
    return f"{', '.join(texts)} {of_one if len(texts) == 1 else of_several}"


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
    before_multiplying = {value for other in others if other.multiplied for value in other.values}
    measures = {measure for other in others for measure in _measures(other)}
    parts = {part for other in others for part in other.parts}
    parts |= {part % 100 for part in parts if part in _YEARS}
    parts_of_dates = {part for other in others if _is_in_parts(other, both_texts) for part in other.parts}

    def is_matched(one: Quantity) -> bool:
        if one.multiplied:
            return bool(one.multiplied & values or one.values & (values - before_multiplying))
        if one.values & (values | before_multiplying | parts_of_dates) or _measures(one) & measures:
            return True
        # A date may give its year in two digits, and a version may drop its last zero.
        if any(value in _YEARS and value % 100 in parts_of_dates for value in one.values):
            return True
        if len(one.parts) > 1 and one.parts | {0} == parts_of_dates:
            return True
        if not _is_in_parts(one, both_texts):
            return False
        # Zero minutes may be left out, and a month spelled out or an hour counted from noon.
        left = one.parts - parts - {0}
        return not left or (len(left) == 1 and len(one.parts) > 2 and max(left) <= _TWELVE_HOURS)

    return [one for one in these if not is_matched(one)]


def _is_in_parts(quantity: Quantity, both_texts: str) -> bool:
    """`19.30` and `5.3.` have a value, and may be a time or a date all the same."""
    if not quantity.values:
        return True
    if quantity.unit or not re.fullmatch(r"\d\d?\.\d\d?", quantity.text):
        return False
    return bool(_SIGN_OF_A_DATE.search(both_texts))


def _measures(quantity: Quantity) -> set[tuple[int, Value]]:
    if not quantity.unit:
        return set()
    dimension, size = quantity.unit
    return {(dimension, value * size) for value in quantity.values}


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


def _swapped(theirs: Sequence[Quantity], ours: Sequence[Quantity], segment: Segment) -> Iterator[str]:
    """Two numbers may change places, but each keeps its unit or its period of time."""
    if len(theirs) < 2:
        return
    before = _by_what_they_count(theirs, segment.details.source_language)
    after = _by_what_they_count(ours, segment.details.language)
    for counted, one in before.items():
        other = after.get(counted)
        if other and not one.values & other.values and any(other.values & own.values for own in theirs):
            yield f"{one.text} and {other.text} are swapped"
            return


def _by_what_they_count(found: Sequence[Quantity], language: str) -> dict[object, Quantity]:
    """Leaves out a unit that several numbers have, and the ends of a range."""
    by_unit: dict[object, list[Quantity]] = {}
    for quantity in found:
        if counted := quantity.unit or period_at(quantity.after, language):
            by_unit.setdefault(counted, []).append(quantity)
    return {
        counted: own[0]
        for counted, own in by_unit.items()
        if len(own) == 1 and not _IN_A_RANGE.search(own[0].before)
    }


def _is_excused(quantity: Quantity, segment: Segment, other_text: str, language: str) -> bool:
    """One side alone has this number."""
    if quantity.in_word or (segment.details.plural and quantity.values and quantity.values <= {0, 1, 2}):
        return True
    in_compound = bool(_OF_A_COMPOUND.match(quantity.after))
    whole = [int(value) for value in quantity.multiplied or quantity.values if value.denominator == 1]
    # In words, a fraction is known by its lower number, as 2/3 is by "thirds".
    if fraction := re.fullmatch(r"\d/(\d\d?)", quantity.text):
        whole = [int(fraction[1])]
    return any(is_spelled_out(number, other_text, language, in_compound) for number in whole)


def _is_new(quantity: Quantity, segment: Segment, source: str) -> bool:
    """Many languages write "a", "each" or "daily" with a 1. The source may have the digits within a code."""
    if quantity.values == {1} or _stands_in(quantity, segment.source):
        return False
    return not _is_excused(quantity, segment, source, segment.details.source_language or "en")


def _is_an_aside(quantity: Quantity) -> bool:
    """A 0 often spells out "reset", "empty" or "off"."""
    return quantity.values == {0} or bool(_IN_BRACKETS.search(quantity.before))


def _stands_in(quantity: Quantity, text: str) -> bool:
    return bool(re.search(rf"(?<!\d){re.escape(quantity.text)}(?!\d)", text))


def _may_go_unsaid(quantity: Quantity, segment: Segment) -> bool:
    """A small number may have become "none", "each", "half an hour", a dual or a word that CLDR lacks.

    One in brackets belongs to an aside, which a translator may drop.
    """
    details = segment.details
    if quantity.text in _OF_A_PHRASE or (_IN_BRACKETS.search(quantity.before) and not quantity.unit):
        return True
    # In "1m", the letter is as often for minutes.
    has_unit = quantity.unit and not re.match(r"m\b", quantity.after)
    if has_unit or quantity.multiplied or not quantity.text.isdecimal():
        return False
    number = int(quantity.text)
    if number <= 1 or (number == 2 and languages.base(details.language) in _WITH_A_DUAL):
        return True
    if number in _ROUND_PERIODS and period_at(quantity.after, details.source_language):
        return True
    if number > _LARGEST_IN_WORDS:
        return _stands_in(quantity, segment.translation)
    return quantity.after.startswith("-") or not knows_numbers(details.language)
