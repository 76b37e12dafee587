"""The one way by which a correction gets into a file: `plan` what it would become, and `write` that."""

import collections
import dataclasses
import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from configs.reading import Reading
from corpora import localisation
from corpora.corrections import texts
from corpora.corrections.matching import CHANGED, Strings, holds
from corpora.corrections.records import Cause, Correction, Refusal, Result
from corpora.corrections.verifying import verified
from corpora.files import check_size, locked, replacing
from corpora.localisation.revisions import catalogue_of
from corpora.segments import Catalogue, Segment

_ITEM = re.compile(r"(.+?)[.\[]\d+\b")
_RIVAL = Refusal(Cause.CHANGED, "another row gives this string another text")
# The place of a correction's string, its fitted text, and what can be told without writing.
_Judged = tuple[int, str, Result]


class Plan(NamedTuple):
    path: Path
    # The digest of each file that was read: this one, and those with its sources.
    basis: Mapping[Path, str]
    # None if the file is to stay as it is.
    content: bytes | None
    # One for each correction, in their order.
    results: Sequence[Result]

    @property
    def digest(self) -> str:
        """Two plans with one digest make the same change to the same content."""
        return hashlib.sha256("".join(self.basis.values()).encode() + (self.content or b"")).hexdigest()


def plan(path: Path, reading: Reading, corrections: Iterable[Correction]) -> Plan:
    """Writes nothing. If the file cannot be read, each correction is refused with that cause."""
    corrections = list(corrections)
    try:
        return _planned(*read(path, reading), reading, corrections)
    except (UserError, OSError) as error:
        return Plan(path, {}, None, [Result(one, refusal=file_refusal(error)) for one in corrections])


def write(planned: Plan) -> Sequence[Result]:
    """Writes the file only if it is still as it was read. A result with no refusal is in the file now."""
    if all(result.refusal for result in planned.results):
        return planned.results
    try:
        with locked(planned.path):
            if _digests(planned.basis) != planned.basis:
                raise UserError("the file changed while it was being corrected; try again")
            if planned.content is not None:
                with replacing(planned.path) as scratch:
                    scratch.write_bytes(planned.content)
    except (UserError, OSError) as error:
        return [one if one.refusal else one.refused(*file_refusal(error)) for one in planned.results]
    return planned.results


def refusal(path: Path, reading: Reading, correction: Correction) -> Refusal | None:
    """Says why a correction could not be written, even with the rest of its plural or its array filled."""
    try:
        basis, catalogue = read(path, reading)
        number = Strings(catalogue.segments).find(correction)
        if isinstance(number, Refusal):
            return number
        own = catalogue.segments[number]
        whole = _whole_of(own)
        beside = [
            Correction("", other.id, other.source, [""], other.source, True, other.details.line)
            for other in catalogue.segments
            if whole and other is not own and not other.translation and _whole_of(other) == whole
        ]
        return _planned(basis, catalogue, reading, [correction, *beside]).results[0].refusal
    except (UserError, OSError) as error:
        return file_refusal(error)


def read(path: Path, reading: Reading) -> tuple[dict[Path, str], Catalogue]:
    """Returns a plan's basis, and the file's strings."""
    if not localisation.format_of(path):
        raise UserError(f"{path}: is no localisation file, and only those are corrected.")
    check_size(path)
    pairing = localisation.pairing(path, reading)
    basis = _digests([path, *(pairing.sources if pairing else ())])
    catalogue = localisation.read(path, reading)
    if catalogue.flaws and not catalogue.segments:
        raise UserError(f"{path}, line {catalogue.flaws[0].line}: {catalogue.flaws[0].message}")
    return basis, catalogue


def _digests(paths: Iterable[Path]) -> dict[Path, str]:
    return {path: hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}


def _planned(
    basis: Mapping[Path, str], catalogue: Catalogue, reading: Reading, corrections: Sequence[Correction]
) -> Plan:
    strings = Strings(catalogue.segments)
    judged = _without_rivals([_judged(strings, correction) for correction in corrections])
    new = _new_texts(judged)
    content, after, refused = verified(catalogue, reading, new)
    if content and reading.overrides_declarations and _spoils_utf_8(catalogue.path, reading, content):
        raise UserError(
            f"is UTF-8, and would be spoilt by a text in {reading.encoding}. Leave out --encoding."
        )
    results, counted = [], set()
    for number, text, result in judged:
        if result.refusal:
            results.append(result)
        elif number in refused and text == new[number]:
            results.append(result.refused(Cause.TEXT, refused[number]))
        elif number not in after or after[number].translation != text:
            results.append(result.refused(*_RIVAL))
        else:
            old, own = strings.segments[number], after[number]
            changes = number not in counted and (text, own.draft) != (old.translation, old.draft)
            counted.add(number)
            results.append(result._replace(after=own, changes=changes))
    is_changed = any(result.changes for result in results)
    return Plan(catalogue.path, basis, content if is_changed else None, results)


def _spoils_utf_8(path: Path, reading: Reading, new: bytes) -> bool:
    """A code page reads UTF-8 without an error, while its own accents are hardly ever valid UTF-8."""

    def is_utf_8(data: bytes) -> bool:
        return data.decode(errors="ignore").encode() == data

    old = path.read_bytes()
    if is_utf_8(new) or not is_utf_8(old) or b"\0" in old:
        return False
    if not old.isascii():
        return True
    # Plain ASCII fits any encoding, so the file's own declaration decides, or else its format.
    try:
        catalogue_of(new, path, dataclasses.replace(reading, encoding="utf-8", encoding_given=False))
    except UserError:
        return True
    return False


def _judged(strings: Strings, correction: Correction) -> _Judged:
    number = strings.find(correction)
    if isinstance(number, Refusal):
        return -1, "", Result(correction, refusal=number)
    segment = strings.segments[number]
    text = texts.fitted(segment, correction.text)
    if not holds(segment, [*correction.seen, text]):
        return number, text, Result(correction, segment, CHANGED)
    if objection := texts.objection(segment, text, correction.overrules):
        return number, text, Result(correction, segment, objection)
    overruled = texts.faults(segment, text) if correction.overrules else ()
    return number, text, Result(correction, segment, overruled=overruled)


def _without_rivals(judged: Sequence[_Judged]) -> list[_Judged]:
    """Refuses all the corrections of a string that is given two new texts, since only a person can choose."""
    offered = collections.defaultdict(set)
    for number, text, result in judged:
        if not result.refusal and result.before and text != result.before.translation:
            offered[number].add(text)
    disputed = {number for number, own in offered.items() if len(own) > 1}
    return [
        (number, text, result.refused(*_RIVAL) if number in disputed and not result.refusal else result)
        for number, text, result in judged
    ]


def _new_texts(judged: Sequence[_Judged]) -> dict[int, str]:
    """Returns the text of each string that would change."""
    sound = [(number, text, result.before) for number, text, result in judged if not result.refusal]
    new: dict[int, str] = {}
    for number, text, segment in sound:
        if segment and text != segment.translation:
            new.setdefault(number, text)
    # A draft's own text confirms it, unless another row corrects it.
    for number, text, segment in sound:
        if segment and segment.draft:
            new.setdefault(number, text)
    # These are the likeliest to break the file, so they come last and cannot use up the others' trials.
    doubtful = {number for number, _, result in judged if result.overruled}
    return {number: new[number] for number in sorted(new, key=lambda number: number in doubtful)}


def _whole_of(segment: Segment) -> object:
    """Returns what the forms of one plural, or the items of one array, have in common. Else None."""
    if plural := segment.details.plural:
        return plural.general, plural.others
    item = _ITEM.match(segment.id)
    return item[1] if item else None


def file_refusal(error: UserError | OSError) -> Refusal:
    message = error.strerror if isinstance(error, OSError) else None
    return Refusal(Cause.FILE, message or str(error).rstrip("."))
