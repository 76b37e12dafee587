"""Plural rules that are given as gettext's formula in C, such as `n != 1`."""

import functools
import gettext

from corpora import languages

# msgfmt tries a formula on as many.
_TRIED = range(1001)

Counts = dict[int, tuple[int, ...]]
"""Each form's number, with the whole numbers below 200 that select it."""


@functools.lru_cache(256)
def counts_of(formula: str) -> Counts | None:
    """Returns None for what is no formula."""
    try:
        forms = list(map(gettext.c2py(formula), _TRIED))
    except (ValueError, ZeroDivisionError, SyntaxError):
        return None
    return {form: tuple(n for n in languages.COUNTS if forms[n] == form) for form in sorted(set(forms))}
