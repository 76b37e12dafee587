"""The one way by which a correction gets into a file: `plan` what it would become, and `write` that."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from configs.reading import Reading
from corpora import localisation
from corpora.corrections import texts
from corpora.corrections.matching import Strings, holds
from corpora.corrections.records import Cause, Correction, Refusal, Result
from corpora.corrections.verifying import verified
from corpora.files import check_size, locked, replacing
from corpora.segments import Catalogue, Segment


class Plan(NamedTuple):
    path: Path
    # The file's content as it was read, and as it is to be.
    before: bytes
    content: bytes
    # One for each correction, in their order.
    results: Sequence[Result]

    @property
    def digest(self) -> str:
        """Two plans with one digest make the same change to the same content."""
        both = hashlib.sha256(self.before).digest() + hashlib.sha256(self.content).digest()
        return hashlib.sha256(both).hexdigest()


def plan(path: Path, reading: Reading, corrections: Iterable[Correction]) -> Plan:
    """Writes nothing. If the file cannot be read, each correction is refused with that cause."""
    corrections = list(corrections)
    try:
        return _planned(*_read(path, reading), reading, corrections)
    except (UserError, OSError) as error:
        return Plan(path, b"", b"", [Result(one).refused(Cause.FILE, _reason(error)) for one in corrections])


def write(planned: Plan) -> Sequence[Result]:
    """Writes the file only if it is still as it was read. A result with no refusal is in the file now."""
    if all(result.refusal for result in planned.results):
        return planned.results
    try:
        with locked(planned.path):
            if planned.path.read_bytes() != planned.before:
                raise UserError("the file changed while it was being corrected; try again")
            if planned.content != planned.before:
                with replacing(planned.path) as scratch:
                    scratch.write_bytes(planned.content)
    except (UserError, OSError) as error:
        return [one if one.refusal else one.refused(Cause.FILE, _reason(error)) for one in planned.results]
    return planned.results


def refusal(path: Path, reading: Reading, correction: Correction) -> Refusal | None:
    """Says why a correction could not be written, even once the other forms of its plural have theirs."""
    try:
        before, catalogue = _read(path, reading)
        number = Strings(catalogue.segments).find(correction)
        if isinstance(number, Refusal):
            return number
        beside = [
            Correction("", form.id, form.source, [""], correction.text, True, form.details.line)
            for form in _empty_forms_beside(catalogue.segments, number)
        ]
        return _planned(before, catalogue, reading, [correction, *beside]).results[0].refusal
    except (UserError, OSError) as error:
        return Refusal(Cause.FILE, _reason(error))


def _read(path: Path, reading: Reading) -> tuple[bytes, Catalogue]:
    if not localisation.format_of(path):
        raise UserError(f"{path}: is no localisation file, and only those are corrected.")
    check_size(path)
    return path.read_bytes(), localisation.read(path, reading)


def _planned(
    before: bytes, catalogue: Catalogue, reading: Reading, corrections: Sequence[Correction]
) -> Plan:
    strings = Strings(catalogue.segments)
    chosen: dict[int, str] = {}
    judged = [_judged(strings, correction, chosen) for correction in corrections]
    new = {number: chosen[number] for number, result in judged if result.changes}
    content, after, refused = verified(catalogue, reading, new)
    results = []
    for number, result in judged:
        if result.refusal:
            results.append(result)
        elif number in refused:
            results.append(result.refused(Cause.TEXT, refused[number]))
        else:
            old, own = strings.segments[number], after[number]
            changes = result.changes and (own.translation, own.draft) != (old.translation, old.draft)
            results.append(result._replace(after=own, changes=changes))
    return Plan(catalogue.path, before, before if content is None else content, results)


def _judged(strings: Strings, correction: Correction, chosen: dict[int, str]) -> tuple[int, Result]:
    """Returns the place of a correction's string and what can be told without writing. Adds to `chosen`."""
    number = strings.find(correction)
    if isinstance(number, Refusal):
        return -1, Result(correction, refusal=number)
    segment = strings.segments[number]
    result, text = Result(correction, segment), texts.fitted(segment, correction.text)
    if not holds(segment, [*correction.seen, text]):
        return number, result.refused(Cause.CHANGED, "its translation has changed in the file since")
    if chosen.get(number, text) != text:
        return number, result.refused(Cause.CHANGED, "an earlier row gives it another text")
    if objection := texts.objection(segment, text, correction.overrules):
        return number, result.refused(*objection)
    changes = number not in chosen and (text != segment.translation or segment.draft)
    chosen[number] = text
    overruled = texts.faults(segment, text) if correction.overrules else ()
    return number, result._replace(changes=changes, overruled=overruled)


def _empty_forms_beside(segments: Sequence[Segment], number: int) -> Iterator[Segment]:
    own = segments[number].details.plural
    for step in (-1, 1) if own else ():
        other = number + step
        while 0 <= other < len(segments) and (plural := segments[other].details.plural) and own:
            if (plural.general, plural.others) != (own.general, own.others):
                break
            if not segments[other].translation:
                yield segments[other]
            other += step


def _reason(error: Exception) -> str:
    return error.strerror or str(error) if isinstance(error, OSError) else str(error).rstrip(".")
