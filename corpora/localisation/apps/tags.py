"""Language tags as people spell them in the names of files and folders."""

import functools
import re

from corpora import languages

# A language, and then any script, region or variant: zh-hans, sr@latin, de_formal, es-419.
_SHAPE = re.compile(r"[A-Za-z]{2,3}(?:[-_@][A-Za-z0-9]{2,10}){0,3}")
_STANDARD = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z]{4})?(?:[-_](?:r?[A-Za-z]{2}|\d{3}))?(?:@\w+)?")
# CLDR counts these under Kurdish and Chinese.
_MERGED = ("kmr", "cmn")
_SCRIPTS = {"latin": "Latn", "cyrillic": "Cyrl"}


def is_shaped(text: str) -> bool:
    """Tells whether it could be a tag, as `tok` and `old` both could."""
    return bool(_SHAPE.fullmatch(text))


@functools.cache
def is_known(text: str) -> bool:
    """Tells whether it starts with a language that CLDR has a name for."""
    return is_shaped(text) and languages.base(text) in _codes()


@functools.cache
def is_sure(text: str) -> bool:
    """Tells `zh-hans` and `pt_BR` from `new`, `my_file` and `de_formal`, which may as well be words."""
    if not is_known(text) or not _STANDARD.fullmatch(text) or not languages.locale(languages.base(text)):
        return False
    script = re.search("[-_]([A-Za-z]{4})(?![A-Za-z])", text)
    return not script or script[1].title() in _scripts()


@functools.cache
def language(tag: str) -> str:
    """Returns a tag's usual spelling. A variant stays, so that `en@pirate` is not taken for the source."""
    if not is_shaped(tag):
        return languages.normalised(tag)
    first, *rest = re.split("[-_@]", tag)
    return languages.normalised(
        "-".join([first.lower(), *(_SCRIPTS.get(part.lower(), part) for part in rest)])
    )


@functools.cache
def _codes() -> frozenset[str]:
    import babel

    return frozenset({*babel.Locale("en").languages, *_MERGED})


@functools.cache
def _scripts() -> frozenset[str]:
    import babel

    return frozenset(babel.Locale("en").scripts)
