"""PO files whose `msgid` is a key, such as `cart.total`. The source language's catalogue has the texts."""

import functools
import re
from pathlib import Path

from configs.errors import UserError
from configs.reading import Reading
from corpora.localisation.apps import naming
from corpora.localisation.format import Pairing
from corpora.localisation.po import syntax
from corpora.localisation.po.header import opened
from corpora.localisation.po.messages import Sources

# A word of prose has a capital at its start at most, and no sign within it.
_KEY = re.compile(r"[a-z0-9]+|[A-Z0-9]+|\S*(?:\w[._:/-]+\w|[a-z][A-Z])\S*", re.ASCII)
_SURE_KEY = re.compile(rb"\w+(?:[._][\w-]+)+")
_MSGID = re.compile(rb'(?m)^msgid "(.*)"\r?\n(?:msg|"(.))')
_HEAD_BYTES = 1 << 14
_LEAST_SURE_KEYS = 5


def pairing(path: Path, reading: Reading) -> Pairing | None:
    """Returns None for a file whose `msgid` is its source."""
    found = naming.pairing(path, reading, naming.usual_places)
    if found.sources or found.is_source:
        source = found.sources[0] if found.sources else path
        return found if source.suffix.lower() == ".po" and _texts(source, reading) else None
    return found if _has_only_keys(reading.file_for(path)) else None


def sources(path: Path, reading: Reading) -> Sources:
    if not (found := pairing(path, reading)):
        return {}
    naming.require_source(path, found)
    return _texts(found.sources[0], reading)


def _has_only_keys(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        names = [first + wrapped for first, wrapped in _MSGID.findall(stream.read(_HEAD_BYTES))]
    keys = [name for name in names if _SURE_KEY.fullmatch(name)]
    return len(keys) >= _LEAST_SURE_KEYS and len(keys) >= 0.9 * len(list(filter(None, names)))


def _texts(path: Path, reading: Reading) -> Sources:
    try:
        document = opened(path, reading)
        return _keyed(document.text, str(path), document.encoding)
    except UserError:
        # It is then read as a translation itself, which reports the fault.
        return {}


@functools.lru_cache(8)
def _keyed(text: str, name: str, encoding: str) -> Sources:
    """An English catalogue may also mend the wording of a few texts, or translate those of another language.

    Its entries are then not keys, though some may look so.
    """
    reworded = [
        entry
        for entry in syntax.entries(text, name, encoding)
        if entry.key and entry.forms[0] not in ("", entry.get("msgid"))
    ]
    keys = [entry for entry in reworded if _is_key(entry)]
    if 2 * len(keys) <= len(reworded):
        return {}
    return {entry.key: (entry.forms[0], entry.forms[-1]) for entry in reworded}


def _is_key(entry: syntax.Entry) -> bool:
    name = entry.get("msgid")
    is_marked = any("js-lingui-explicit-id" in comment[0] for comment in entry.comments)
    return is_marked or (len(name) < 200 and bool(_KEY.fullmatch(name)))
