"""Makes a file's new content, and vouches for it by reading it back."""

import collections
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from configs.errors import UserError
from configs.reading import Reading
from corpora import localisation
from corpora.localisation.revisions import catalogue_of
from corpora.localisation.unwritable import Unwritable
from corpora.segments import Catalogue, Segment

_CANNOT = "this text cannot be written at this place of the file"
_SIDE_EFFECT = "writing it would change another string of the file too"
# A fault that names no string is sought by halving. This many trials, or trials of this many strings in all,
# bound the time that it takes.
_TRIALS, _STRINGS_TRIED = 40, 100_000
_NOT_TRIED = "it was not tried, since too many others of this file cannot be written"


class Verified(NamedTuple):
    # None if no text can be written.
    content: bytes | None
    # Each of the original's segments as it then reads, and why the other texts are left out.
    after: Mapping[int, Segment]
    refused: Mapping[int, str]


class _Trial(NamedTuple):
    content: bytes | None
    after: Mapping[int, Segment]
    # The texts that did not read back, and else what is wrong with the whole.
    failed: Mapping[int, str]
    problem: str = ""


def verified(original: Catalogue, reading: Reading, new: Mapping[int, str]) -> Verified:
    """Writes those of the `new` texts that read back as they are, and leave every other string as it was."""
    segments = original.segments
    refused: dict[int, str] = {}
    sound = _Trial(None, dict(enumerate(segments)), {})
    taken: dict[int, str] = {}
    waiting = [list(new)]
    trials = max(_TRIALS, _STRINGS_TRIED // max(len(segments), 1))
    while waiting:
        if not (numbers := waiting.pop()):
            continue
        if not trials:
            refused |= dict.fromkeys(numbers, _NOT_TRIED)
            continue
        trials -= 1
        texts = taken | {number: new[number] for number in numbers}
        trial = _tried(original, reading, texts)
        if failed := {number: trial.failed[number] for number in numbers if number in trial.failed}:
            refused |= failed
            waiting.append([number for number in numbers if number not in failed])
        elif not trial.failed and not trial.problem:
            sound, taken = trial, texts
        elif len(numbers) == 1:
            refused[numbers[0]] = trial.problem or _SIDE_EFFECT
        else:
            waiting += [numbers[len(numbers) // 2 :], numbers[: len(numbers) // 2]]
    return Verified(sound.content, sound.after, refused)


def _tried(original: Catalogue, reading: Reading, new: Mapping[int, str]) -> _Trial:
    segments = original.segments
    try:
        content = localisation.with_translations(original.path, reading, new)
        written = catalogue_of(content, original.path, reading)
    except Unwritable as error:
        return _Trial(None, {}, _by_place(error.reasons, segments, new), _CANNOT)
    except UserError as error:
        return _Trial(None, {}, {}, f"{_CANNOT} ({str(error).rstrip('.')})")
    flaws = _new_flaws(original, written)
    after, failed, problem = {}, _by_place(flaws, segments, new), next(iter(flaws.values()), "")
    found = dict(_keyed(written.segments))
    for number, (key, segment) in enumerate(_keyed(segments)):
        own = found.pop(key, None)
        if own:
            after[number] = own
        shown = own.translation if own else ""
        if number in new and shown != new[number]:
            failed[number] = _cause(new[number], shown)
        if number not in new and shown != segment.translation:
            problem = _SIDE_EFFECT
        if own and segment.translation and own.source != segment.source:
            problem = _SIDE_EFFECT
    if any(segment.translation for segment in found.values()):
        problem = _SIDE_EFFECT
    return _Trial(content, after, failed, problem)


def _by_place(reasons: Mapping[str, str], segments: Sequence[Segment], new: Iterable[int]) -> dict[int, str]:
    return {number: reasons[segments[number].id] for number in new if segments[number].id in reasons}


def _new_flaws(original: Catalogue, written: Catalogue) -> dict[str, str]:
    """Returns, by id, what the platform would now misread. A message may name lines, and those move."""
    known = collections.Counter(flaw.id for flaw in original.flaws if flaw.rule == "file")
    found = [flaw for flaw in written.flaws if flaw.rule == "file"]
    added = collections.Counter(flaw.id for flaw in found) - known
    return {flaw.id: flaw.message for flaw in found if flaw.id in added}


def _keyed(segments: Sequence[Segment]) -> Iterator[tuple[tuple[str, int], Segment]]:
    """A string that is added may stand elsewhere among the segments than it did while it was missing."""
    seen: collections.Counter[str] = collections.Counter()
    for segment in segments:
        seen[segment.id] += 1
        yield (segment.id, seen[segment.id]), segment


def _cause(text: str, shown: str) -> str:
    """A format with no escapes writes a question mark for a character that its encoding lacks."""
    if len(text) == len(shown):
        differences = [(ours, theirs) for ours, theirs in zip(text, shown, strict=True) if ours != theirs]
        if all(theirs == "?" and not ours.isascii() for ours, theirs in differences):
            sign = differences[0][0]
            return f"the file's encoding lacks {sign} (U+{ord(sign):04X}); convert the file to UTF-8"
    return _CANNOT
