"""A URL or an e-mail address that is lost or changed."""

import re
from collections.abc import Iterator

from corpora.checks.rule import Note
from corpora.segments import Segment
from corpora.syntaxes import patterns

_ADDRESS = re.compile(f"{patterns.URL}|{patterns.EMAIL}", re.ASCII)
# A link may go to the same page in the translation's language.
_LANGUAGE = re.compile(r"(?<=[/=])[a-z]{2}(?:[-_][A-Za-z]{2,4})?(?:[/.&]|$)")
_EXAMPLE_FOLLOWS = re.compile(r"(?i)\b(?:e\.?g|ex|example|for instance|such as|like)\b")
_STAND_IN = re.compile(r"(?i)^(?:you|me|name|user|username|someone|john|jane)\b|\byour|\.tld\b|\bdomain\.")


def faults(segment: Segment) -> Iterator[str]:
    source = segment.source
    if "@" not in source and "://" not in source and "www." not in source:
        return
    kept = _neutral(segment.translation)
    for address in _ADDRESS.findall(source):
        # Scripts without spaces, and endings of case, run straight on from an address.
        if not re.search(
            rf"(?<![\w.]){re.escape(_neutral(address).rstrip('/'))}(?![\w/-]*/?[A-Za-z0-9]{{4}})",
            kept,
            re.ASCII,
        ):
            yield (Note if _is_an_example(address, source) else str)(f"{address} is missing")


def _is_an_example(address: str, source: str) -> bool:
    """A translator may put one of their own country in its place."""
    if _STAND_IN.search(address) or _EXAMPLE_FOLLOWS.search(_ADDRESS.sub("", source.partition(address)[0])):
        return True
    # An address that is the whole string, and leads to no page, is the hint in an empty field.
    return source.strip().lstrip("@") == address and "/" not in address.partition("//")[2]


def _neutral(text: str) -> str:
    return _ADDRESS.sub(lambda address: _LANGUAGE.sub("", address[0]), text)
