"""Tells a cell that a spreadsheet took for a formula, a date, a number or a truth value, or spoilt."""

import datetime
import re
from typing import Any

# Spreadsheets spell these in their user's language: #NAME?, #NOM ?, #ИМЯ?, #DIV/0! or Err:502.
_ERROR = re.compile(r"#[¡¿]?[^\W\d_a-z]{2,}(?:/0|_[A-Z]+)? ?[?!]|#N/?[ADVB]|(?:Err|Fehler) ?:5\d\d|#{4,}")
_TRUTH = re.compile(
    "TRUE|FALSE|WAHR|FALSCH|VRAI|FAUX|VERDADERO|VERDADEIRO|FALSO|VERO|WAAR|ONWAAR|PRAWDA|FAŁSZ|ИСТИНА|ЛОЖЬ"
)
_NUMBER = re.compile(r"[-+]?\d[\d.,]*(?:E[-+]\d+|%)?")
_DATE = re.compile(
    r"\d{1,4}([-./])\d{1,2}\1\d{1,4}(?:[ T]\d\d?:\d\d(?::\d\d)?)?|\d\d?:\d\d:\d\d(?: [AP]M)?"
    r"|\d\d?-[^\W\d_]{3}|\d\d\. [A-Z][^\W\d_]{2}|[^\W\d_]{3}-\d\d"
)
# Excel's plain CSV has a question mark for each letter that the machine's code page lacks.
_LOST_LETTERS = re.compile(r"\?{3}|(?<!\S)\?\?|\?[A-Za-z]")
_KINDS = (
    (bool, "a truth value"),
    (int | float, "a number"),
    (datetime.date | datetime.time | datetime.timedelta, "a date or a time"),
)


def typed_as(value: Any) -> str:
    """Returns what a cell holds in the place of text, in a format whose cells have types."""
    return next((name for kind, name in _KINDS if isinstance(value, kind)), "")


def looks_like(text: str, source: str) -> str:
    """Returns what a text seems to have been turned into, unless its source gives cause for it."""
    text = text.strip()
    if _ERROR.fullmatch(text) and not source.lstrip().startswith(("#", "Err")):
        return "a formula's error"
    if _TRUTH.fullmatch(text) and not source.isupper():
        return "a truth value"
    if _figures(text) == _figures(source):
        return ""
    if _DATE.fullmatch(text):
        return "a date or a time"
    return "a number" if _NUMBER.fullmatch(text) else ""


def has_lost_letters(text: str, source: str) -> bool:
    return bool(_LOST_LETTERS.search(text)) and not _LOST_LETTERS.search(source)


def _figures(text: str) -> list[int]:
    """They are the same whatever the script, the separators and the order of a date."""
    return sorted(map(int, re.findall(r"\d", text)))
