"""The cautious grammar, for what no declared one has claimed. The source decides what a sign means."""

import itertools
import re
from collections.abc import Collection

from corpora.syntaxes import laravel, patterns, printf, qt, symfony
from corpora.syntaxes.grammar import Code, Role, blanked, code_at, syntax_at

_NAME = r"[\w.]++(?:-\w++)*+"
# A pattern's one group is what must stay the same. Where two could match, the first wins.
_NAMED = {
    "apple": r"%(?:\d\$)?#@(\w+)@",
    "symfony": rf"%{symfony.NOT_OF_AN_ADDRESS}([A-Za-z_]\w++)%",
    "i18next nesting": r"\$t\(([^(),]++)[^()]*+\)",
    "webextension": r"\$([A-Z][A-Z0-9_]*+)\$",
    "i18next": rf"\{{\{{[-&]? *+(\$?{_NAME}) *+(?:[,|][^{{}}]*+)?\}}\}}",
    "fluent": rf"\{{ *+([$-]{_NAME})(?:\([^()]*+\))? *+\}}",
    "phrase": r"(\{[\w^]{1,4}>|<[\w^]{1,4}\})",
    # `${x}` and `%{x}` are `{x}`, since a currency or a percent sign may stand on either side of it.
    "braces": rf"\{{({_NAME}(?:\[\w+\])*|)(?:[:!,][^{{}}]{{0,40}})?\}}",
}
_ANY_NAMED = re.compile("|".join(_NAMED.values()))
_GROUP_NAMES = ["", *_NAMED]
# After `%ld%` of `%ld%s`, these show that the second sign starts a directive.
_GOES_ON = re.compile("[%A-Za-z(]")
# These also occur in prose, so they count only where the source has one of their kind.
_DOLLAR = re.compile(r"\$[a-z]\w+", re.ASCII)
_LINK = re.compile(r"@(?:\.[a-z]+)?:(\w+(?:[.-]\w+)*)", re.ASCII)
_COLON = re.compile(r"(?<![^\s(\"'>]):([a-z][a-z_]++)(?![:\w])", re.ASCII)

_URL = re.compile(patterns.URL, re.ASCII)
_URL_ESCAPE = re.compile("%[0-9A-F]{2}")
_PERCENTAGE = re.compile(r"(?<![%\d])(\d++(?:[.,]\d++)?)\s?[%٪％](?!\d)")
_SIGN_FIRST = re.compile(r"%(\d++(?:[.,]\d++)?)(?!\$)")
_LIKE_QT = re.compile(r"%L?(?:[1-9]\d?(?![\d$]|\.\d|[sdf]\b)|n\b)")
_LIKE_A_DATE = re.compile(r"%[-_0^]?[AaBbHIjMmYyZ](?![A-Za-z])")
_DATE_FIELD = re.compile(r"%[-_0^]?[A-Za-z]")
# printf reads a percent sign after a brace as that of a percentage.
_FILLER = "}"


class Guess:
    """Reads the texts of one string. No code starts with one of the signs that are `settled`."""

    def __init__(self, source: str, translation: str, settled: str) -> None:
        self._source, self._settled = source, settled
        self._named_in_source = {code.text for code in _named(source, ())} if "%" in source else set()
        self._percentages: set[str] = set()
        self._is_date = self._is_qt = False
        if "%" not in settled and ("%" in source or "%" in translation):
            self._percentages = set(_PERCENTAGE.findall(f"{source}|{translation}".replace(",", ".")))
            rest = self._for_percent(source, self._named(source)).replace("%%", "")
            self._is_date = bool(_LIKE_A_DATE.search(rest)) and not re.search(r"%(?:s|\(|\d\$)", rest)
            self._is_qt = bool(_LIKE_QT.search(rest)) and not re.search(r"%[sd(]", rest)

    def codes(self, text: str) -> list[Code]:
        named = self._named(text)
        found = named + self._led_by_source(text, named)
        if "%" in text and "%" not in self._settled:
            found += self._of_percent(self._for_percent(text, named))
        return [code._replace(guessed=True) for code in found if code.text[0] not in self._settled]

    def leaves_percent_alone(self, text: str) -> bool:
        """Whether the source doubles its percent signs for printf, and the text does not."""
        if "%" in self._settled or "%%" not in self._source:
            return False
        theirs, ours = (_without(one, self._named(one)) for one in (self._source, text))
        is_printf = bool(printf.guessed(theirs)) and not printf.has_stray_percent(theirs)
        return is_printf and printf.has_stray_percent(ours)

    def _named(self, text: str) -> list[Code]:
        return _named(text, self._named_in_source)

    def _led_by_source(self, text: str, named: list[Code]) -> list[Code]:
        source, found = self._source, []
        if "$" in source and _DOLLAR.search(_without(source, self._named(source))):
            found += [code_at(match, match[0]) for match in _DOLLAR.finditer(_without(text, named))]
        if "@" in source and _LINK.search(source):
            found += [code_at(match, f"@:{match[1]}", role=Role.REFERENCE) for match in _LINK.finditer(text)]
        if _COLON.search(source):
            found += laravel.named(_without(text, named), source, _COLON)
        return found

    def _for_percent(self, text: str, named: list[Code]) -> str:
        """Blanks the percent signs that are no directive's: in an address, and before a Turkish number."""
        rest = _URL.sub(lambda url: _URL_ESCAPE.sub("   ", url[0]), _without(text, named))
        if not self._percentages:
            return rest
        numbers = (one for one in _SIGN_FIRST.finditer(rest) if one[1].replace(",", ".") in self._percentages)
        return blanked(rest, [number.span() for number in numbers], " ")

    def _of_percent(self, text: str) -> list[Code]:
        # Each language orders and chooses the fields of strftime for itself.
        if self._is_date:
            return [syntax_at(field) for field in _DATE_FIELD.finditer(text)]
        return qt.codes(text) if self._is_qt else printf.guessed(text)


def _named(text: str, known: Collection[str]) -> list[Code]:
    places, codes = map(str, itertools.count()), []
    for match in _ANY_NAMED.finditer(text):
        group = match.lastindex or 0
        if match[0][-1] == "%" and match[0] not in known and _GOES_ON.match(text, match.end()):
            continue
        key = f"{_GROUP_NAMES[group]} {match[group] or next(places)}"
        codes.append(Code(match[0], match.start(), key, by_order=not match[group]))
    return codes


def _without(text: str, codes: list[Code]) -> str:
    return blanked(text, [(code.start, code.end) for code in codes], _FILLER) if codes else text
