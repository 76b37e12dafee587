"""Plural forms in one string with bars between them, as vue-i18n, Laravel and Symfony write them."""

import re
from collections.abc import Iterator, Sequence

from corpora.syntaxes.grammar import Code, Role, syntax_at

_LOOKALIKE = re.compile("[｜丨│¦ǀ]")
# PHP's frameworks may start a form with the counts that it is for.
_INTERVAL = r"\s*+(?:\{[\d, .-]+\}|[\[\]] *+(?:-?Inf|[\d*.-]+) *, *+(?:\+?Inf|[\d*.-]+) *[\[\]])"
_WITH_INTERVAL = re.compile(rf"\|\||\|(?:{_INTERVAL})?|^{_INTERVAL}")


def with_intervals(text: str, source: str) -> list[Code]:
    """Returns the bars of a text, if its source has forms. Only then does the program choose one."""
    return [syntax_at(found) for found in _WITH_INTERVAL.finditer(text)] if "|" in source else []


def is_bar(code: Code) -> bool:
    return code.role is Role.SYNTAX and code.text[0] == "|" and code.text != "||"


def faults(text: str, ours: Sequence[Code], theirs: Sequence[Code], counts: Sequence[str]) -> Iterator[str]:
    """One form may serve every count. Each has the values that all of the source's have, but the count."""
    our_forms, their_forms = _forms(ours), _forms(theirs)
    if len(their_forms) == 1:
        return
    if lookalike := _LOOKALIKE.search(text):
        yield f"{lookalike[0]} does not separate plural forms; write |"
        return
    used = {key for form in our_forms for key in form}
    everywhere = [code for key, code in their_forms[0].items() if all(key in form for form in their_forms)]
    # A lone value is the count under another name.
    if len({key for form in their_forms for key in form}) == 1:
        return
    for code in everywhere:
        lacking = [number for number, form in enumerate(our_forms, 1) if code.key not in form]
        if code.key in used and code.key not in counts and lacking:
            yield f"{code.text} is missing from form {lacking[0]}"


def _forms(codes: Sequence[Code]) -> list[dict[str, Code]]:
    forms: list[dict[str, Code]] = [{}]
    for code in sorted(codes, key=lambda code: code.start):
        if is_bar(code):
            forms.append({})
        elif code.role is Role.VALUE:
            forms[-1][code.key] = code
    return forms
