"""Language codes as platforms spell them, and what CLDR knows of each language."""

import decimal
import functools
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import babel

PLURAL_FORMS = ("zero", "one", "two", "few", "many", "other")
# Enough counts to tell a form that stands for one number from one that comes round again.
COUNTS = range(200)
# Only the newest CLDR gives these languages plural forms, which the devices in use do not know.
_WITHOUT_FORMS_ON_DEVICES = ("vi", "cv")
# In these, a noun is the same after every numeral, although CLDR gives them a form for 1.
_UNINFLECTED_AFTER_NUMERALS = ("tr", "az", "kk", "ky", "uz", "tk", "hu", "fa", "ka", "hy", "mn")
_RARE_NUMBERS = ("1.5", "0.1", "0.2", "0.3", "1000000")
_CODE = re.compile(r"(?:b\+)?([a-z]{2,3})(?:[-_+]([A-Za-z]{4}))?(?:[-_+]r?([A-Za-z]{2}|\d{3}))?(?:@\w+)?")
_FORMER = {"iw": "he", "in": "id", "ji": "yi", "no": "nb", "tl": "fil"}


@functools.cache
def normalised(code: str) -> str:
    """Maps `pt_BR`, `pt-rBR` and `PT-br` to `pt-BR`. What is no code stays as it is."""
    code = code.strip()
    if not (parts := _CODE.fullmatch(re.sub(r"^[A-Z]{2,3}\b", lambda first: first[0].lower(), code))):
        return code
    return "-".join(filter(None, [parts[1], (parts[2] or "").title(), (parts[3] or "").upper()]))


@functools.cache
def base(code: str) -> str:
    language = re.split("[-_@]", code)[0].lower()
    return _FORMER.get(language, language)


def is_code(text: str) -> bool:
    return bool(_CODE.fullmatch(text)) and locale(normalised(text)) is not None


@functools.cache
def locale(code: str) -> "babel.Locale | None":
    import babel.localedata

    names = (code.replace("-", "_"), base(code))
    known = (name for name in names if re.fullmatch(r"\w{2,20}", name) and babel.localedata.exists(name))
    return next(map(babel.Locale.parse, known), None)


@functools.cache
def script(code: str) -> str:
    """Returns the script that a code names, or else the likeliest one, such as Arab for `pa-PK`."""
    from babel.core import get_global

    if named := [part for part in normalised(code).split("-")[1:] if len(part) == 4]:
        return named[0]
    likely = get_global("likely_subtags")
    return (likely.get(normalised(code).replace("-", "_")) or likely.get(base(code), "_")).split("_")[1]


def name_of(code: str) -> str:
    known = locale(code)
    return (known and known.english_name) or code


@functools.cache
def plural_counts(code: str, ordinal: bool = False) -> dict[str, list[int]]:
    """Maps each form that whole numbers need to its counts, in CLDR's order. It is empty if CLDR has none."""
    if not (known := locale(code)):
        return {}
    if not ordinal and base(code) in _WITHOUT_FORMS_ON_DEVICES:
        return {"other": list(COUNTS)}
    forms = list(map(known.ordinal_form if ordinal else known.plural_form, COUNTS))
    return {form: [n for n in COUNTS if forms[n] == form] for form in PLURAL_FORMS if form in forms}


@functools.cache
def rare_forms(code: str) -> dict[str, str]:
    """Maps each cardinal form that only fractions or millions reach to such a number."""
    if not (known := locale(code)):
        return {}
    found: dict[str, str] = {}
    for number in _RARE_NUMBERS:
        found.setdefault(known.plural_form(decimal.Decimal(number)), number)
    return {form: number for form, number in found.items() if form not in plural_counts(code)}


def other_serves_for(form: str, code: str) -> bool:
    """Whether the form `other` mostly reads rightly for the counts of `form`."""
    return form == "one" and base(code) in _UNINFLECTED_AFTER_NUMERALS


def stands_for_one_number(form: str, code: str, ordinal: bool = False) -> bool:
    """`form` is a category of CLDR or an exact count, such as `=1`."""
    if form not in PLURAL_FORMS:
        return form.lstrip("=").isdecimal()
    if not (counts := plural_counts(code, ordinal)):
        return form in ("zero", "one", "two")
    # Platforms use "zero" for exactly 0 in any language. A form that no count reaches is never shown.
    return form != "other" and len(counts.get(form, ())) <= 1
