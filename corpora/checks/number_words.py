"""The words that a language has for numbers and for periods of time, as CLDR gives them."""

import contextlib
import functools
import re
from typing import Any

from corpora import languages

_PERIODS = ("second", "minute", "hour", "day", "week", "month", "year")
_LARGEST = 1_000_000
# CLDR lacks these.
_OTHER_WORDS = {
    "en": {
        0: "no none negative positive empty",
        2: "both twice double pair couple binary half second secondary dual",
        3: "triple thrice",
        4: "quarter",
        7: "week",
        8: "octal byte",
        10: "decimal",
        12: "dozen noon",
        16: "hex hexadecimal",
        24: "day daily",
        30: "half",
        100: "hundred",
        1000: "thousand",
        _LARGEST: "million",
    },
    "zh": {2: "两 兩 双 雙"},
    "ko": {2: "이중"},
}
# These put long endings on a short word, or short words before it.
_WITH_LONG_ENDINGS = ("az", "et", "eu", "fi", "hu", "kk", "ta", "tr", "uz")
_WITH_OTHER_STEMS = ("et", "fi", "hu", "ga", "cy")
_WITH_PREFIXES = ("ar", "he")
_VOWEL_POINTS = re.compile("[\u05b0-\u05c7\u064b-\u0652\xad]")
_WITHOUT_SPACES = re.compile("[\u0e00-\u0eff\u3040-\ud7af]")
_SHORTEST_STEM = 4


def knows_numbers(language: str) -> bool:
    """CLDR lacks some languages, and does not give the other stems that a number has in some more."""
    base = languages.base(language)
    return not language or (base not in _WITH_OTHER_STEMS and _engine(base) is not None)


def is_spelled_out(number: int, text: str, language: str, in_compound: bool = False) -> bool:
    """Whether the text has the number in words, or as the name of a month. Endings may differ.

    A short word, such as German "acht", starts longer ones by chance. So it counts there only `in_compound`.
    """
    if number > _LARGEST:
        return False
    text = _VOWEL_POINTS.sub("", text.casefold())
    for code in [languages.base(language)] if language else ["en", "de", "es", "fr"]:
        for word in _words(number, code):
            if re.search(_pattern(word, code, in_compound), text):
                return True
    return False


def period_at(text: str, language: str) -> str:
    """Returns the period of time, such as "hour", whose name starts the text."""
    text = text.casefold().lstrip(" \xa0-")
    return next((period for stem, period in _period_stems(language or "en") if text.startswith(stem)), "")


def _pattern(word: str, language: str, in_compound: bool) -> str:
    stem = _stem(word)
    if _WITHOUT_SPACES.search(word):
        return re.escape(stem)
    start = r"(?<!\w)\w{0,2}" if language in _WITH_PREFIXES else r"(?<!\w)"
    if len(word) < 3:
        return rf"{start}{re.escape(word)}(?!\w)"
    if len(stem) > _SHORTEST_STEM or in_compound or language in _WITH_LONG_ENDINGS:
        return start + re.escape(stem)
    return rf"{start}(?:{re.escape(word)}\w?|{re.escape(stem)}\w{{0,2}})(?!\w)"


def _stem(word: str) -> str:
    return word[: max(len(word) - 2, _SHORTEST_STEM)]


@functools.cache
def _words(number: int, language: str) -> set[str]:
    from unicode_rbnf import FormatPurpose

    words = set(_OTHER_WORDS.get(language, {}).get(number, "").split())
    if engine := _engine(language):
        for purpose in (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL):
            # The library has no rule for some numbers of some languages, and says so by errors of any kind.
            with contextlib.suppress(Exception):
                words |= set(engine.format_number(number, purpose).text_by_ruleset.values())
    if 1 <= number <= 12 and (locale := languages.locale(language)):
        words |= {locale.months["format"][width][number] for width in ("wide", "abbreviated")}
    plain = (_VOWEL_POINTS.sub("", word.casefold()).rstrip(".") for word in words)
    return {word for word in plain if word and not re.search(r"\d", word)}


@functools.cache
def _engine(language: str) -> Any:
    from unicode_rbnf import RbnfEngine

    language = "no" if language == "nb" else language
    return RbnfEngine.for_language(language) if language in RbnfEngine.get_supported_languages() else None


@functools.cache
def _period_stems(language: str) -> list[tuple[str, str]]:
    from babel.units import format_unit

    if not (locale := languages.locale(language)):
        return []
    stems = []
    for period in _PERIODS:
        for count in (1, 3, 5):
            name = re.sub(r"\d", "", format_unit(count, f"duration-{period}", locale=locale)).strip()
            stems.append((_stem(name.casefold()), period))
    return [(stem, period) for stem, period in stems if stem]
