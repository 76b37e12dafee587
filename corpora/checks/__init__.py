"""Plain checks, which need no model: an empty or untranslated segment, and a lost placeholder or number."""

import collections
import re
import unicodedata
from collections.abc import Iterator

from corpora.checks import patterns
from corpora.tagging.segments import Segment

# "50%-off" is prose.
_KEPT = re.compile(
    rf"{patterns.URL}|{patterns.ENTITY}|%%|(?<=\d)%(?![\d(])|"
    rf"({patterns.MARKUP}|{patterns.BRACES}|{patterns.PERCENT})",
    re.ASCII,
)
_MAY_HOLD_CODE = re.compile(r"[<{%&]|://|www\.")
_DIGITS = re.compile(r"\d+")
_GROUP_MARK = re.compile(r"(?<=\d)[.,'’٬](?=\d{3}(?!\d)|\d\d,\d)")
_GROUP_SPACE = re.compile(r"(?<=\d)\s(?=\d{3}(?!\d))")
_NUMBER = re.compile(r"\d+(?:[.,'’٬]\d+)*")
_VOID_TAGS = {"<br>", "<hr>", "<p>", "<li>"}
_MOST_REPORTED = 10


def failed_checks(segment: Segment) -> list[str]:
    """Returns any of `empty`, `untranslated`, `placeholder X is missing` and `number X is missing`."""
    source, translation = segment.source, segment.translation
    if not translation.strip():
        return ["empty"] if source.strip() else []
    lost = []
    if _MAY_HOLD_CODE.search(source):
        lost = [f"placeholder {code} is missing" for code in _lost_placeholders(source, translation)]
        source, translation = _KEPT.sub(" ", source), _KEPT.sub(" ", translation)
    if _DIGITS.search(source):
        lost += [f"number {number} is missing" for number in _lost_numbers(source, translation)]
    if segment.fixed_count and len(lost) == 1 and "<" not in lost[0]:
        lost = []
    copied = source.casefold().split() == translation.casefold().split() and _is_prose(source)
    return ["untranslated"] * copied + lost[:_MOST_REPORTED]


def _lost_placeholders(source: str, translation: str) -> Iterator[str]:
    wanted, found = (list(filter(None, _KEPT.findall(text))) for text in (source, translation))
    # A translation may number arguments that its source does not, to put them in another order.
    numbered = any(re.match(r"%\d+\$|\{\d", code) for code in wanted)

    def key(code: str) -> str:
        if code.startswith("<"):
            # Attributes such as a title are translated.
            return re.sub(r"(?s)(</?[\w:.-]+).*", r"\1", code).lower()
        return code.replace(" ", "") if numbered else re.sub(r"(?<=%)\d+\$|(?<=\{)\d+| ", "", code)

    keys, left = set(map(key, wanted)), collections.Counter(map(key, found))
    for code in wanted:
        # "<none>" is a word in brackets.
        if (
            re.fullmatch(r"<[A-Za-z]+>", code)
            and code.lower() not in _VOID_TAGS
            and f"</{key(code)[1:]}" not in keys
        ):
            continue
        if left[key(code)] <= 0:
            yield " ".join(code.split())
        # An argument with a name or a number need stand only once.
        left[key(code)] -= not re.search(r"[$(]|\{\w|^%\d$", key(code))


def _lost_numbers(source: str, translation: str) -> list[str]:
    """Numbers are compared part by part, so other separators, digits or orders of a date are no fault."""
    found = _parts(translation) | _parts(_GROUP_SPACE.sub("", translation))
    readings = [source, _GROUP_SPACE.sub("", source)]
    lost = [[number for number in _NUMBER.findall(text) if not _parts(number) <= found] for text in readings]
    fewest = min(lost, key=len)
    return list(dict.fromkeys(fewest))


def _parts(text: str) -> set[str]:
    """Zero cents, and the zero minutes of a time, may be left out."""
    found = _DIGITS.findall(_GROUP_MARK.sub("", text))
    plain = (d if d.isascii() else "".join(str(unicodedata.digit(c)) for c in d) for d in found)
    return {digits.lstrip("0") for digits in plain if digits != "00"}


def _is_prose(text: str) -> bool:
    """Tells a sentence or a phrase from a name, a number, a path or a single word, which may well stay."""
    tokens = (token.strip("\"'“”„«».,;:!?()[]") for token in text.split())
    words = [
        token for token in tokens if sum(map(str.isalpha, token)) > 1 and not re.search(r"[\d_./\\@=]", token)
    ]
    if not any(word.islower() or word != word.lower() for word in words):
        # A script with no capitals, and perhaps no spaces.
        size = len(words) if len(words) > 1 else sum(map(len, words)) // 2
        return size >= 4 or bool(words and re.search(r"[.!?。！？।؟]\s*$", text))
    # The "of" of "Bank of England" is part of a name.
    small = [i for i, word in enumerate(words) if word.islower()]
    in_name = all(0 < i < len(words) - 1 and len(words[i]) <= 3 for i in small)
    return len(words) >= 5 or (len(words) > 1 and not in_name)
