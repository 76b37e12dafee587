"""A URL or an e-mail address that is lost or changed."""

import re
from collections.abc import Iterator

from corpora import languages
from corpora.checks.rule import Note
from corpora.segments import Segment
from corpora.syntaxes import patterns

_ADDRESS = re.compile(f"{patterns.URL}|{patterns.EMAIL}", re.ASCII)
# A link may go to the same page in the translation's language.
_LANGUAGE = re.compile(r"(?<=[/=])[a-z]{2}(?:[-_][A-Za-z]{2,4})?(?:[/.&]|$)|\.[a-z]{2}(?=\.html)")
_EXAMPLE_FOLLOWS = re.compile(r"(?i)\b(?:e\.?g|ex|example|for instance|such as|like)\b")
_STAND_IN = re.compile(
    r"(?i)^(?:you|me|name|user|username|someone|john|jane)\b|\.tld\b|\bdomain\."
    r"|\byour|\bmy-?(?:server|site|domain|host|app|company)"
)


def faults(segment: Segment) -> Iterator[str]:
    source = segment.source
    if "@" not in source and "://" not in source and "www." not in source:
        return
    for address in _ADDRESS.findall(source):
        if not _is_kept(address, segment.translation) and not _is_localised(address, segment):
            yield (Note if _may_be_replaced(address, source) else str)(f"{address} is missing")


def _is_kept(address: str, translation: str) -> bool:
    """Scripts without spaces, and endings of case, run straight on from an address."""
    pattern = rf"(?<![\w.]){re.escape(_neutral(address).rstrip('/'))}(?![\w/-]*/?[A-Za-z0-9]{{4}})"
    return bool(re.search(pattern, _neutral(translation), re.ASCII))


def _is_localised(address: str, segment: Segment) -> bool:
    """The translation has a page of the same site whose address names its language, as a wiki's does."""
    language = re.compile(rf"(?i)(?<![a-z]){re.escape(languages.base(segment.details.language))}(?![a-z])")
    if not segment.details.language:
        return False
    site = _site_and_page(address)[0]
    for own, page in map(_site_and_page, _ADDRESS.findall(segment.translation)):
        first, _, rest = own.partition(".")
        if (own == site and language.search(page)) or (language.fullmatch(first) and site.endswith(rest)):
            return True
    return False


def _site_and_page(address: str) -> tuple[str, str]:
    site, _, page = address.rpartition("://")[2].partition("/")
    return site, page


def _may_be_replaced(address: str, source: str) -> bool:
    """An example may be, and so may an address that is a string of its own, for that very purpose."""
    if _STAND_IN.search(address) or _EXAMPLE_FOLLOWS.search(_ADDRESS.sub("", source.partition(address)[0])):
        return True
    return source.strip().lstrip("@") == address


def _neutral(text: str) -> str:
    return _ADDRESS.sub(lambda address: _LANGUAGE.sub("", address[0]), text)
