"""Saved pages of Weblate's REST API: those of `changes`, and those of `units` for the source texts."""

import collections
import datetime
import json
import logging
import re
import urllib.parse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from configs.errors import UserError
from configs.limits import MAX_DOCUMENT_BYTES
from configs.reading import Reading
from corpora.files import check_size, read_blocks
from corpora.histories.history import Credit, History
from corpora.text import text_fault

_SUGGESTED, _ACCEPTED = 4, 7
# The actions whose `target` is a translation.
_ACTIONS = {
    2: "changed",
    _SUGGESTED: "suggestion",
    5: "added",
    6: "automatic",
    _ACCEPTED: "accepted",
    8: "reverted",
    9: "uploaded",
    27: "replaced",
    36: "approved",
    37: "marked for edit",
    59: "updated in the repository",
    72: "updated in an upload",
    77: "propagated",
    94: "reverted",
}
_PLURALS = "\x1e\x1e"
_SPACE = re.compile(r"[\s\ufeff]*")
_log = logging.getLogger("postedit")


class Change(NamedTuple):
    time: datetime.datetime
    number: int
    action: int
    old: tuple[str, ...]
    new: tuple[str, ...]
    worker: str


class Unit(NamedTuple):
    source: tuple[str, ...]
    target: tuple[str, ...]
    document: str


def histories(paths: Sequence[Path], reading: Reading) -> Iterator[History]:
    units: dict[str, Unit] = {}
    # Pages overlap when changes come in while they are fetched.
    changes: dict[str, dict[Change, None]] = collections.defaultdict(dict)
    for path in paths:
        for number, record in enumerate(_records(path, reading.encoding), start=1):
            try:
                if "action" not in record:
                    document = "/".join(_steps(record.get("translation"))[-3:])
                    name = _steps(record.get("url") or record["id"])[-1]
                    units[name] = Unit(_forms(record["source"]), _forms(record.get("target")), document)
                elif int(record["action"]) in _ACTIONS and record["unit"]:
                    changes[_steps(record["unit"])[-1]][_change(record)] = None
            except (AttributeError, KeyError, TypeError, ValueError, OverflowError) as error:
                raise UserError(
                    f"{path}, record {number}: is not a change or a unit as Weblate gives it "
                    f"({type(error).__name__}: {str(error)[:80]}). Save the API's pages as they come."
                ) from None
    if not changes:
        raise UserError(f"{paths[0]}: holds no change to a translation. Add the pages of /api/changes/.")
    if not changes.keys() & units.keys():
        raise UserError(
            f"{paths[0]}: changes have no source text. Add the pages of /api/units/ as more files."
        )
    if missing := changes.keys() - units.keys():
        _log.warning("Left out the changes of %d units that no page of units has.", len(missing))
    for name, unit in units.items():
        if name in changes:
            # Weblate lists the newest first, which decides between changes of one moment that have no id.
            oldest_first = [*changes[name]][::-1]
            yield from _replayed(name, unit, sorted(oldest_first, key=lambda change: change[:2]))


def _replayed(name: str, unit: Unit, changes: list[Change]) -> Iterator[History]:
    count = max(len(unit.target), *(len(change.new) for change in changes))
    for form in range(count):
        source = unit.source[0 if form == 0 and count > 1 else -1] if unit.source else ""
        history = History(source, unit.document, f"{name}[{form}]" if count > 1 else name)
        for change in changes:
            old, new = ("".join(forms[form : form + 1]) for forms in (change.old, change.new))
            credit = Credit(change.worker, _ACTIONS[change.action], change.time.isoformat())
            if old:
                history.reach(old)
            if change.action == _SUGGESTED:
                history.add(new, history.current, credit)
            elif change.action == _ACCEPTED:
                history.reach(new, credit)
            elif change.new:
                history.edit(new, credit)
        if form < len(unit.target):
            history.reach(unit.target[form])
        yield history


def _change(record: dict[str, Any]) -> Change:
    time = datetime.datetime.fromisoformat(record["timestamp"])
    # `user` made the change, and `author` wrote its text.
    worker = _steps(record.get("author") or record.get("user"))[-1]
    texts = _forms(record.get("old")), _forms(record["target"])
    return Change(
        time.replace(tzinfo=time.tzinfo or datetime.UTC),
        int(record.get("id", 0)),
        int(record["action"]),
        *texts,
        worker,
    )


def _forms(text: Any) -> tuple[str, ...]:
    joined = text if isinstance(text, str) else _PLURALS.join(text or ())
    if fault := text_fault(joined):
        raise ValueError(f"a text {fault}")
    return tuple(joined.split(_PLURALS)) if joined else ()


def _steps(url: object) -> list[str]:
    return [
        urllib.parse.unquote(step)
        for step in re.sub(r"\?.*", "", str(url or "")).encode().decode().strip("/").split("/")
    ]


def _records(path: Path, encoding: str) -> Iterator[Any]:
    """A file may hold pages or lists of records one after another, as a loop of requests leaves them."""
    check_size(path, MAX_DOCUMENT_BYTES)
    text, offset, decoder = "".join(read_blocks(path, encoding)), 0, json.JSONDecoder()
    while (offset := _SPACE.match(text, offset).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, offset = decoder.raw_decode(text, offset)
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", text.count("\n", 0, offset) + 1)
            raise UserError(f"{path}, line {line}: not JSON. Save the API's pages as they come.") from None
        for page in value if isinstance(value, list) else [value]:
            listed = page.get("results") if isinstance(page, dict) else None
            yield from listed if isinstance(listed, list) else [page]
