"""The flaws that show in the keys of a file of one language, whatever its format."""

import collections
from collections.abc import Collection, Iterator, Sequence

from corpora.localisation.apps.entry import Entry
from corpora.segments import Flaw


def key_flaws(sources: Sequence[Entry], translations: Sequence[Entry], refuses_repeats: bool) -> list[Flaw]:
    if unmatched := _unmatched(sources, translations):
        return [unmatched]
    names = {source.name for source in sources}
    used = [entry for entry in translations if entry.name in names]
    return [
        *_repeats(used, refuses_repeats),
        *_arrays(sources, translations),
        *_unused(sources, translations),
    ]


def _unmatched(sources: Sequence[Entry], translations: Sequence[Entry]) -> Flaw | None:
    """Such a file would pass with not one string checked."""
    translated = [entry for entry in translations if entry.text.strip()]
    names = {source.name for source in sources if source.text.strip()}
    if not translated or any(entry.name in names for entry in translated):
        return None
    cause = "none of its keys is in its source" if names else "its source holds no text"
    mend = "Name the right source with --source_file, or leave the file out with --exclude"
    return Flaw(translated[0].line, "", "file", f"{cause}, so nothing was checked. {mend}")


def _repeats(translations: Sequence[Entry], refuses_repeats: bool) -> Iterator[Flaw]:
    earlier: dict[str, Entry] = {}
    for entry in translations:
        if first := earlier.get(entry.key):
            if first.text != entry.text:
                yield Flaw(
                    entry.line, entry.key, "file", f"is defined twice; the other text is {first.text!r}"
                )
            else:
                rule = "file" if refuses_repeats else "obsolete"
                yield Flaw(entry.line, entry.key, rule, "is defined twice, with the same text")
        earlier[entry.key] = entry


def _arrays(sources: Sequence[Entry], translations: Sequence[Entry]) -> Iterator[Flaw]:
    theirs = _items(sources)
    for name, own in _items(translations).items():
        if name in theirs and len(own) != len(theirs[name]):
            first = next(iter(own.values()))
            message = f"the array {name} has a length of {len(own)}, and its source of {len(theirs[name])}"
            yield Flaw(first.line, first.key, "file", message)


def _items(entries: Sequence[Entry]) -> dict[str, dict[str, Entry]]:
    arrays: dict[str, dict[str, Entry]] = collections.defaultdict(dict)
    for entry in entries:
        if entry.array:
            arrays[entry.array][entry.key] = entry
    return arrays


def _unused(sources: Sequence[Entry], translations: Sequence[Entry]) -> Iterator[Flaw]:
    """A plural or an array is reported once."""
    translatable = {name: source.translatable for source in sources for name in (source.name, source.array)}
    reported = set()
    for entry in translations:
        name = entry.array or entry.name
        if entry.text.strip() and not translatable.get(name) and name not in reported:
            reported.add(name)
            yield Flaw(entry.line, entry.key, "obsolete", f"the source {_why_unused(name, translatable)}")


def _why_unused(name: str, known: Collection[str]) -> str:
    """Android keeps a plural, whose name ends in `[]`, apart from a string of the same key."""
    if name in known:
        return "marks this key as not to be translated"
    if f"{name}[]" in known:
        return "has a plural under this key, so this plain string is not used"
    if name.removesuffix("[]") in known:
        return "has no plural under this key, so this one is not used"
    return "has no such key"
