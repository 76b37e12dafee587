"""Apple's format strings, with the substitutions of `.stringsdict` and `.xcstrings`."""

import itertools
import re

from corpora.syntaxes import printf
from corpora.syntaxes.grammar import INTEGER, Broken, Code, Grammar, Role, code_at, syntax_at

DIRECTIVE = re.compile(
    r"%%|%(?:(?P<number>[1-9]\d*)\$)?(?:(?P<substitution>#@(?P<name>[^@\s%]+)@|arg)"
    r"|[-+#0']*+\d*+(?:\.\d*+)?(?P<size>hh?|ll?|[qztjL])?(?P<conversion>[@dDiuUxXoOfFeEgGaAcCsSp]))|%"
)
_KINDS = {
    **dict.fromkeys("dDiuU", INTEGER),
    **dict.fromkeys("xXoO", "digits"),
    **dict.fromkeys("fFeEgG", "float"),
}
_64_BITS = ("l", "ll", "q", "z", "t", "j")


def _codes(text: str, _source: str) -> list[Code]:
    codes, places = [], itertools.count(1)
    for directive in DIRECTIVE.finditer(text):
        if directive[0] == "%":
            raise Broken(printf.invalid(text, directive.start()))
        if directive[0] == "%%":
            codes.append(syntax_at(directive))
            continue
        number, conversion = directive["number"], directive["conversion"]
        key = f"%{number or next(places)}"
        if name := directive["substitution"]:
            # Its name is local to its language, and the file says which argument it is.
            codes.append(code_at(directive, name, role=Role.WILDCARD))
            continue
        kind = _KINDS.get(conversion, conversion)
        if kind != "float" and directive["size"] in _64_BITS:
            kind += " of 64 bits"
        codes.append(Code(directive[0], directive.start(), key, kind, by_order=not number))
    return codes


def _is_formatted(source: str) -> bool:
    return "%#@" in source or "%arg" in source or "%" not in source or bool(printf.guessed(source))


def _codes_if_formatted(text: str, source: str) -> list[Code]:
    """A source without arguments may still be given a count, for a translation's own substitution."""
    if "%" in source:
        return _codes(text, source)
    own = (found for found in DIRECTIVE.finditer(text) if found["substitution"])
    wildcards = [code_at(found, found["substitution"], role=Role.WILDCARD) for found in own]
    return wildcards or printf.guessed(text)


GRAMMAR = Grammar(_codes_if_formatted, settles="%", applies=_is_formatted)
