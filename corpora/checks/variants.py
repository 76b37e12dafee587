"""Spells out a message that has choices as the plain segments that a reader can meet."""

import dataclasses
from collections.abc import Iterator
from typing import NamedTuple

from corpora import languages
from corpora.checks import plural
from corpora.checks.gravity import Fatal
from corpora.checks.rule import Fault, Note
from corpora.segments import Plural, Segment
from corpora.syntaxes import choices, fluent, icu, icu_parser, table
from corpora.syntaxes.choices import Choice, Message
from corpora.syntaxes.grammar import Broken, Grammar


class Variants(NamedTuple):
    segments: list[Segment]
    # What is wrong with the choices themselves.
    faults: list[Fault]


def has_choices(segment: Segment) -> bool:
    if "{" not in segment.source and "{" not in segment.translation:
        return False
    texts = segment.source, segment.translation
    return "fluent" in segment.details.formats or any(map(icu_parser.HAS_CHOICE.search, texts))


def variants(segment: Segment) -> Variants:
    """A segment without choices is its own only variant, and so is one whose source cannot be read."""
    if not has_choices(segment):
        return Variants([segment], [])
    grammar = next((own for own in table.grammars(segment.details.formats) if own.message), icu.UNDECLARED)
    assert grammar.message
    try:
        source = grammar.message(segment.source)
    except Broken:
        return Variants([segment], [])
    try:
        translation = grammar.message(segment.translation)
    except Broken as error:
        return Variants([], [Fault("placeholder", Fatal(error))])
    pair = _Pair(segment, source, translation)
    fatal: list[str] = [Fatal(fault) for fault in grammar.faults(segment.translation, segment.source)]
    if faults := fatal or list(pair.faults(grammar)):
        return Variants([], [Fault("placeholder", fault) for fault in faults])
    language = segment.details.language
    missing = [fault for choice in choices.choices(translation) for fault in _missing_forms(choice, language)]
    paths = {tuple(path.items()): path for path in choices.paths(translation)}
    return Variants(
        [pair.variant(path) for path in paths.values()], [Fault("plural", one) for one in missing]
    )


class _Pair:
    """A source and its translation, both read as messages."""

    def __init__(self, segment: Segment, source: Message, translation: Message) -> None:
        self._segment, self._source, self._translation = segment, source, translation
        self._theirs = {choice.name: choice for choice in choices.choices(source)}
        self._ours = {choice.name: choice for choice in choices.choices(translation)}
        both = self._theirs | self._ours
        self._counted = {name: choice for name, choice in both.items() if choice.kind != "select"}
        # Any branch may use any argument that the source has anywhere.
        self._allowed = choices.all_text(source)
        # A variant's own arguments are plain braces.
        self._formats = frozenset(name for name in segment.details.formats if name.startswith("pattern:"))

    def faults(self, grammar: Grammar) -> Iterator[str]:
        is_fluent = grammar is fluent.GRAMMAR
        used = choices.all_text(self._translation)
        lost = [name for name in self._theirs if f"{{{name}}}" not in used]
        for name, choice in self._ours.items():
            # Fluent lets a translation choose by a term's own attributes, such as its gender.
            if f"{{{name}}}" not in self._allowed and (not is_fluent or name.startswith("$")):
                yield f"{{{lost.pop(0)}}} was changed to {{{name}}}" if lost else f"{{{name}}} was added"
            elif not (wanted := self._theirs.get(name)):
                continue
            elif (choice.kind == "select") != (wanted.kind == "select") and not is_fluent:
                yield f"{{{name}, {wanted.kind}}} is of another type: {choice.kind}"
            elif choice.kind == "select":
                yield from _renamed_branch(choice, wanted)

    def variant(self, path: dict[str, str]) -> Segment:
        translation = choices.flattened(self._translation, path)
        forms = {name: key for name, key in path.items() if name in self._counted}
        single = tuple(name for name in forms if self._may_spell_out(name, path, translation))
        # A form that comes round again, as Russian's "one" does at 21, needs what the general form has.
        own_path = {name: key for name, key in path.items() if name in single or name not in forms}
        source = choices.flattened(self._source, own_path)
        form = path.get(next(iter(self._counted)), "other") if self._counted else ""
        own = Plural(form, bool(single), source, self._allowed, single)
        details = self._segment.details._replace(plural=own, formats=self._formats, max_length=0)
        return dataclasses.replace(self._segment, source=source, translation=translation, details=details)

    def _may_spell_out(self, name: str, path: dict[str, str], translation: str) -> bool:
        language, is_ordinal = self._segment.details.language, self._counted[name].kind == "selectordinal"
        if languages.stands_for_one_number(path[name], language, is_ordinal):
            return True
        if languages.plural_counts(language, is_ordinal).get(path[name]) != [0, 1]:
            return False
        # French "one" is for 0 too, but may follow a source that has no count there.
        return f"{{{name}}}" not in choices.flattened(self._source, path) + translation


def _renamed_branch(choice: Choice, wanted: Choice) -> Iterator[str]:
    renamed = [key for key in choice.branches if key not in wanted.branches and key != choice.default]
    lost = [key for key in wanted.branches if key not in choice.branches]
    if renamed and lost:
        yield f"branch {lost[0]} of {{{choice.name}}} was renamed to {renamed[0]}"


def _missing_forms(choice: Choice, language: str) -> Iterator[str]:
    """A choice with a single branch says that its text is the same for every count."""
    if choice.kind == "select" or len(choice.branches) == 1:
        return
    needed = languages.plural_counts(language, choice.kind == "selectordinal")
    # The default stands in for one form, since Russian's whole numbers never reach "other".
    covered = {*choice.branches, "other" if "other" in needed else "many"}
    for form, counts in needed.items():
        unserved = [count for count in counts if f"={count}" not in covered]
        if form not in covered and unserved:
            message = plural.missing(form)
            # With =1 in the place of French "one", only 0 takes the plural.
            is_slight = (unserved == [0] and len(counts) > 1) or languages.other_serves_for(form, language)
            yield Note(message) if is_slight else message
