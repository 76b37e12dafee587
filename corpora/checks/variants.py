"""Spells out a message that has choices as the plain segments that a reader can meet."""

import dataclasses
import itertools
from typing import NamedTuple

from corpora import languages
from corpora.segments import Plural, Segment
from corpora.syntaxes import choices
from corpora.syntaxes.argument import Broken
from corpora.syntaxes.choices import Choice, Message

_MOST_VARIANTS = 200


class Variants(NamedTuple):
    segments: list[Segment]
    # What is wrong with the choices themselves, and which plural forms they lack.
    faults: list[str]
    missing_forms: list[str]


def has_choices(segment: Segment) -> bool:
    if "{" not in segment.source and "{" not in segment.translation:
        return False
    texts = segment.source, segment.translation
    return "fluent" in segment.details.formats or any(map(choices.LOOKS_LIKE_ICU.search, texts))


def variants(segment: Segment) -> Variants:
    """A segment without choices is its own only variant, and so is one whose source cannot be read."""
    if not has_choices(segment):
        return Variants([segment], [], [])
    parse = choices.fluent if "fluent" in segment.details.formats else choices.icu
    try:
        source = parse(segment.source)
    except Broken:
        return Variants([segment], [], [])
    try:
        translation = parse(segment.translation)
    except Broken as error:
        return Variants([], [str(error)], [])
    ours, theirs = (
        {choice.name: choice for choice in choices.choices(side)} for side in (translation, source)
    )
    counted = [name for name, choice in (theirs | ours).items() if choice.kind != "select"]
    # Any branch may use any argument that the source has anywhere.
    everything = [
        choices.flattened(source, path) for path in itertools.islice(choices.paths(source), _MOST_VARIANTS)
    ]
    allowed = " ".join([*everything, *(f"{{{name}}}" for name in theirs)])
    segments = [
        _variant(segment, source, translation, path, counted, allowed)
        for path in itertools.islice(choices.paths(translation), _MOST_VARIANTS)
    ]
    language = segment.details.language
    missing = [form for choice in ours.values() for form in _missing_forms(choice, language)]
    return Variants(segments, _faults(ours, theirs, allowed, parse is choices.fluent), missing)


def _variant(
    segment: Segment,
    source: Message,
    translation: Message,
    path: dict[str, str],
    counted: list[str],
    allowed: str,
) -> Segment:
    details = segment.details
    single = [
        name for name in counted if languages.stands_for_one_number(path.get(name, "other"), details.language)
    ]
    # A form that comes round again, as Russian's "one" does at 21, needs what the source's general form has.
    own_path = {name: key for name, key in path.items() if name in single or name not in counted}
    text = choices.flattened(source, own_path)
    plural = Plural(
        path.get(counted[0], "other") if counted else "", bool(single), text, allowed, tuple(single)
    )
    return dataclasses.replace(
        segment,
        source=text,
        translation=choices.flattened(translation, path),
        details=details._replace(plural=plural, formats=frozenset(), max_length=0),
    )


def _faults(ours: dict[str, Choice], theirs: dict[str, Choice], allowed: str, is_fluent: bool) -> list[str]:
    faults = []
    for name, choice in ours.items():
        # Fluent lets a translation choose by a term's own attributes, such as its gender.
        if f"{{{name}}}" not in allowed and (not is_fluent or name.startswith("$")):
            faults.append(f"{{{name}}} was added")
        elif (
            name in theirs and (choice.kind == "select") != (theirs[name].kind == "select") and not is_fluent
        ):
            faults.append(f"{{{name}, {theirs[name].kind}}} is of another type: {choice.kind}")
        elif name in theirs and choice.kind == "select":
            renamed = [
                key for key in choice.branches if key not in theirs[name].branches and key != choice.default
            ]
            lost = [key for key in theirs[name].branches if key not in choice.branches]
            if renamed and lost:
                faults.append(f"branch {lost[0]} of {{{name}}} was renamed to {renamed[0]}")
    return faults


def _missing_forms(choice: Choice, language: str) -> list[str]:
    """A choice with a single branch says that its text is the same for every count."""
    if choice.kind != "plural" or len(choice.branches) == 1:
        return []
    needed = languages.plural_counts(language)
    covered = {choice.default, *choice.branches}
    # The default stands in for one form, since Russian's whole numbers never reach "other".
    spare = "many" if "other" not in needed else ""
    return [
        form
        for form, counts in needed.items()
        if form not in (*covered, spare, "other") and not all(f"={count}" in covered for count in counts)
    ]
