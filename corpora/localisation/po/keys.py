"""PO files whose `msgid` is a key, such as `cart.total`. The source language's catalogue has the texts."""

import functools
import itertools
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
_SURE_KEY = re.compile(r"[^\W_]++(?:[._-]++[^\W_]++)++")
_MSGID = re.compile(r'\nmsgid "(.*)"\r?\n(?:msg|"(.*)")')
_HEAD_BYTES = 1 << 15
_NAMES_TRIED = 40
_LEAST_SURE_KEYS = 5
_LONGEST_KEY = 200


def pairing(path: Path, reading: Reading) -> Pairing | None:
    """Returns None for a file whose `msgid` is its source."""
    head = _head(reading.file_for(path))
    starts = itertools.islice(_MSGID.finditer(head), _NAMES_TRIED)
    names = list(filter(None, (start[1] or start[2] for start in starts)))
    # Most files need no search for a source. Lingui mixes keys with texts in any share.
    if _share(_KEY, names) < 0.5 and "lingui" not in head:
        return None
    found = naming.pairing(path, reading, naming.usual_places)
    if found.sources or found.is_source:
        source = found.sources[0] if found.sources else path
        return found if source.suffix.lower() == ".po" and _texts(source, reading) else None
    return found if len(names) >= _LEAST_SURE_KEYS and _share(_SURE_KEY, names) >= 0.9 else None


def sources(path: Path, reading: Reading) -> Sources:
    if not (found := pairing(path, reading)):
        return {}
    naming.require_source(path, found)
    return _texts(found.sources[0], reading)


def _head(path: Path) -> str:
    """Keys are ASCII, whatever the encoding of the rest."""
    if not path.is_file():
        return ""
    with path.open("rb") as stream:
        return stream.read(_HEAD_BYTES).decode("ascii", "replace")


def _share(pattern: re.Pattern[str], names: list[str]) -> float:
    return sum(bool(pattern.fullmatch(name[:_LONGEST_KEY])) for name in names) / max(len(names), 1)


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
    is_marked = any("js-lingui-explicit-id" in comment[0] for comment in entry.comments)
    return is_marked or bool(_KEY.fullmatch(entry.get("msgid")[:_LONGEST_KEY]))
