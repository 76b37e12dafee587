"""Reads the numbers of a text by value, with their signs and units, under its language's conventions."""

import dataclasses
import functools
import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction

from corpora import languages

_NUMBER = re.compile(r"\d+(?:(?:[.,:/'’٫٬]|(?<=\d{4})-(?=\d\d-)|(?<=\d{4}-\d\d)-)\d+)*")
_GROUP_SPACE = re.compile(r"(?<![\d.,A-Za-z])\d{1,3}(?: \d{3})+(?!\d)")
_MYRIADS = {
    "千": 3,
    "천": 3,
    "万": 4,
    "萬": 4,
    "만": 4,
    "百万": 6,
    "千万": 7,
    "千萬": 7,
    "亿": 8,
    "億": 8,
    "억": 8,
    "兆": 12,
    "万亿": 12,
}
_MYRIAD = re.compile(f" ?({'|'.join(sorted(_MYRIADS, key=len, reverse=True))})(?![克米卡瓦])")
# The starts of words that multiply, to their powers of ten. A billion depends on the language.
_MULTIPLIERS = {
    r"mil+i?[aj]+r|mrd\b|mld\b|млрд|мил+иард|мільярд|milyar|bn\b|bilh": (9,),
    r"bil+[ij]+[oó]|billó": (9, 12),
    r"mil+[ijhy]*[oóõ]|mio\b|mln\b|млн|мил+ион|мільйон|juta|triệu": (6,),
    r"thousand|tausend|tsd\b|тыс|тис|mille\b|mila\b|mil\b|k\b": (3,),
    r"lakh|लाख": (5,),
    r"crore|करोड़": (7,),
}
_MULTIPLIER = re.compile("[ -]?(?:" + "|".join(f"({start})" for start in _MULTIPLIERS) + ")", re.IGNORECASE)
# Each line is one dimension: the size of each unit, and its spellings.
_DIMENSIONS = (
    {"1/1000": "µg μg mcg мкг 微克", "1": "mg мг 毫克", "1000": "g г 克", "1000000": "kg кг 千克 公斤"},
    {"1": "ml mL мл 毫升", "10": "cl", "100": "dl", "1000": "l L л 升"},
    {"1": "mm мм 毫米", "10": "cm см 厘米", "1000": "m м 米", "1000000": "km км 公里 千米"},
    {"1": "KB kB Ko ko КБ", "1000": "MB Mo МБ", "1000000": "GB Go ГБ", "1000000000": "TB To ТБ"},
    {"1": "°C", "-1": "°F"},
)
_UNITS = {
    name: (dimension, Fraction(size))
    for dimension, units in enumerate(_DIMENSIONS)
    for size, names in units.items()
    for name in names.split()
}
_UNIT = re.compile(
    rf" ?({'|'.join(sorted(_UNITS, key=len, reverse=True))})(?![A-Za-zА-Яа-яÀ-ž'’.]\w|[A-Za-zА-Яа-яÀ-ž])"
)
_AFTERNOON = re.compile(r" ?([ap])\.? ?m\b", re.IGNORECASE)
# Where one language is written with either decimal mark, only a region tells.
_EITHER_MARK = {"es", "ar", "fa"}
_AROUND = 40

# Whole numbers stay ints, which are far quicker to make and to hash.
Value = int | Fraction


@dataclasses.dataclass
class Quantity:
    text: str
    # Its possible values. A date, a time or a version has none.
    values: set[Value]
    # The runs of digits in it, by which dates, times and versions are compared.
    parts: set[int]
    # What it is worth once a word such as "million" is applied, if it has one.
    multiplied: set[Value]
    negative: bool
    unit: tuple[int, Fraction] | None
    # Whether it is part of a name, as in MP3 or 2FA.
    in_word: bool
    # The text that comes before it, and that which follows.
    before: str
    after: str


def quantities(text: str, language: str) -> list[Quantity]:
    text = _GROUP_SPACE.sub(lambda group: group[0].replace(" ", ""), unicodedata.normalize("NFKC", text))
    found: list[Quantity] = []
    joinable = -1
    for number in _NUMBER.finditer(text):
        quantity, end = _quantity(number, language)
        # 1万5000 is one number.
        if number.start() == joinable:
            larger = found.pop()
            sums = {a + b for a in larger.multiplied for b in quantity.multiplied or quantity.values}
            quantity = dataclasses.replace(larger, text=larger.text + quantity.text, multiplied=sums)
        joinable = end if _MYRIAD.match(text, number.end()) else -1
        found.append(quantity)
    return found


def _quantity(number: re.Match[str], language: str) -> tuple[Quantity, int]:
    text, (start, end) = number.string, number.span()
    spelled = (
        "".join(str(unicodedata.decimal(sign, sign)) for sign in number[0][:100])
        .replace("٫", ".")
        .replace("٬", "'")
    )
    values = set(_values(spelled, language))
    parts = [int(part) for part in re.findall(r"\d+", spelled)]
    if half := _AFTERNOON.match(text, end):
        parts[0] = parts[0] % 12 + (12 if half[1].lower() == "p" else 0)
        values |= {parts[0]} if len(parts) == 1 else set()
    powers: tuple[int, ...] = ()
    if myriad := _MYRIAD.match(text, end):
        powers, end = (_MYRIADS[myriad[1]],), myriad.end()
    elif word := _MULTIPLIER.match(text, end):
        powers = list(_MULTIPLIERS.values())[(word.lastindex or 1) - 1]
    unit, before = _UNIT.match(text, end), text[max(start - 2, 0) : start]
    in_word = re.search(r"[A-Za-z][-_]?$", before) or (
        re.match("[A-Za-z]", text[end:]) and not (unit or powers or half)
    )
    quantity = Quantity(
        text[start:end],
        values,
        set(parts),
        {value * 10**power for value in values for power in powers},
        bool(re.fullmatch(r"[\s(:=]?[-−–]", before)),
        _UNITS[unit[1]] if unit else None,
        bool(in_word),
        text[max(start - _AROUND, 0) : start],
        text[end : end + _AROUND],
    )
    return quantity, end


def _values(spelled: str, language: str) -> Iterator[Value]:
    """`1,500` can be read in two ways, and `0,125` or `1,5` in one."""
    if spelled.isdecimal():
        yield int(spelled)
        return
    marks = ".,"
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", spelled) and language:
        marks = _decimal_marks(language)
    for mark in marks:
        whole, _, fraction = spelled.partition(mark)
        if (
            re.fullmatch(r"\d+|[1-9]\d{0,2}(?:[.,'’]\d{2,3})*[.,'’]\d{3}", whole)
            and (fraction or "0").isdecimal()
        ):
            yield Fraction(f"{re.sub(r'[^0-9]', '', whole)}.{fraction or 0}")


@functools.cache
def _decimal_marks(language: str) -> str:
    locale = languages.locale(language)
    if not locale or language in _EITHER_MARK:
        return ".,"
    mark = locale.number_symbols["latn"]["decimal"]
    # Where thousands are set off by spaces, a point in a number can only be a foreign decimal mark.
    return mark if locale.number_symbols["latn"]["group"] in ".," else ".,"
