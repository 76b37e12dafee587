"""A URL or an e-mail address that is lost or changed."""

import re
from collections.abc import Iterator

from corpora.segments import Segment
from corpora.syntaxes import patterns

_ADDRESS = re.compile(f"{patterns.URL}|{patterns.EMAIL}", re.ASCII)
# A link may go to the same page in the translation's language.
_LANGUAGE = re.compile(r"(?<=[/=])[a-z]{2}(?:[-_][A-Za-z]{2,4})?(?:[/.&]|$)")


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
            yield f"{address} is missing"


def _neutral(text: str) -> str:
    return _ADDRESS.sub(lambda address: _LANGUAGE.sub("", address[0]), text)
