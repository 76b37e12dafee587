"""Apple's messages with variables: `%#@files@` stands for a plural that is defined beside the text.

Each language names its variables itself, and may have other ones than its source. So a variable is known by
the argument that it counts.
"""

import collections
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from corpora import languages
from corpora.localisation.apps.entry import Entry
from corpora.localisation.apps.matching import PluralRules
from corpora.segments import Flaw
from corpora.syntaxes.apple import DIRECTIVE

_WHOLE = re.compile(r"\s*%(?:1\$)?#@([^@\s]+)@\s*")


class Variable(NamedTuple):
    name: str
    # That of its argument, from 1. It is 0 if nothing tells.
    number: int
    # Its argument's type, such as `lld`, and how its forms spell the count, such as `%arg`.
    specifier: str
    placeholder: str
    # Whether the message's text is this variable and nothing else.
    is_whole: bool


class Place(NamedTuple):
    # The id of the whole message.
    owner: str
    # The keys that lead to the text or, for a plural, to what holds its forms.
    path: tuple[str, ...]
    node: Any = None
    variable: Variable | None = None


def plural_rules(language: str, _: Entry) -> PluralRules:
    """Every plural must have `other`, and may have `zero`."""
    counts = languages.plural_counts(language)
    return PluralRules({**counts, "other": counts.get("other", ())}, optional=("zero",))


def whole_variable(text: str) -> str:
    return found[1] if (found := _WHOLE.fullmatch(text)) else ""


def variables_in(text: str) -> dict[str, int]:
    """Maps the name of each variable in a text to the number of its argument."""
    return {found["name"]: number for found, number in _specifiers(text) if found["name"]}


def by_owner(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    return _grouped(entries, lambda entry: entry.place.owner)


def aligned(sources: Sequence[Entry], own: Sequence[Entry]) -> list[Entry]:
    """Returns the sources of one message, in the shape that its translation has."""
    if not own or not sources:
        return list(sources)
    theirs, ours = _by_variable(sources), _by_variable(own)
    texts, own_texts = theirs.pop("", []), ours.pop("", [])
    partners = {name: _partner(forms[0].place.variable, theirs) for name, forms in ours.items()}
    undefined = {name for entry in own for name in variables_in(entry.text)} - ours.keys()
    kept = [name for name in theirs if name not in partners.values() and (name in undefined or not own_texts)]
    inlined = {name: forms for name, forms in theirs.items() if name not in (*partners.values(), *kept)}
    texts = _like(own_texts, [_inlined(entry, inlined) for entry in texts])
    variables = [entry for name in kept for entry in theirs[name]]
    for name, forms in ours.items():
        if partners[name]:
            variables += _renamed(theirs[partners[name]], forms[0])
        elif texts:
            variables += _renamed(_derived(texts, forms), forms[0])
    # Such a variable's forms are then judged against the source's whole text.
    if any(not partners[name] and forms[0].place.variable.is_whole for name, forms in ours.items()):
        texts = [entry._replace(text="") for entry in texts]
    return texts + variables


def flaws(sources: Sequence[Entry], own: Sequence[Entry]) -> Iterator[Flaw]:
    """Is given one message, and its sources as they stand in their file."""
    theirs, ours = _by_variable(sources), _by_variable(own)
    for entry in own:
        for name in variables_in(entry.text).keys() - ours.keys():
            yield Flaw(entry.line, entry.key, "file", f"%#@{name}@ is not defined for this language")
    theirs.pop("", None)
    for name, (entry, *_) in ours.items():
        if name and (partner := _partner(entry.place.variable, theirs)):
            wanted, given = theirs[partner][0].place.variable.specifier, entry.place.variable.specifier
            if wanted and given and _type(wanted) != _type(given):
                yield Flaw(entry.line, entry.key, "file", f"counts a %{given}, but its argument is %{wanted}")


def refusals(present: Mapping[str, list[Entry]], new: Iterable[tuple[Entry, str]]) -> dict[str, str]:
    """Returns why new entries cannot be added. `present` has the entries of each message that is there."""
    refused: dict[str, str] = {}
    for owner, added in by_owner(source._replace(text=text) for source, text in new).items():
        if reason := _refusal(present.get(owner, []), added):
            refused |= {entry.key: reason for entry in added}
    return refused


def _refusal(present: list[Entry], added: list[Entry]) -> str:
    parts = _by_variable(present + added)
    if "" not in parts:
        return "the forms need the text that they stand in; fill that too"
    if lacking := {name for entry in added for name in variables_in(entry.text)} - parts.keys():
        return f"%#@{min(lacking)}@ would not be defined; fill its forms too"
    begun = {entry.message for entry in added if entry.form} - {entry.message for entry in present}
    if begun - {entry.message for entry in added if entry.form == "other"}:
        return "a new plural needs its form `other`"
    return ""


def _grouped(entries: Iterable[Entry], key: Callable[[Entry], str]) -> dict[str, list[Entry]]:
    groups = collections.defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return dict(groups)


def _by_variable(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """The message's own texts are under the empty name."""
    return _grouped(entries, lambda entry: entry.place.variable.name if entry.place.variable else "")


def _partner(variable: Variable, theirs: Mapping[str, list[Entry]]) -> str:
    alike = [name for name, forms in theirs.items() if 0 < variable.number == forms[0].place.variable.number]
    return variable.name if variable.name in (alike or theirs) else next(iter(alike), "")


def _general(forms: Sequence[Entry]) -> Entry:
    return next((entry for entry in forms if entry.form == "other"), forms[-1])


def _renamed(sources: Sequence[Entry], like: Entry) -> list[Entry]:
    """Gives the sources the name and the place of a translation."""
    return [
        source._replace(message=like.name, place=like.place)
        if source.form
        else source._replace(key=like.name, place=like.place)
        for source in sources
    ]


def _like(own: Sequence[Entry], sources: list[Entry]) -> list[Entry]:
    """A text may vary by device on either side alone."""
    theirs, ours = (_grouped(side, lambda entry: entry.name) for side in (sources, own))
    if not theirs or not ours:
        return sources
    general = theirs[next((name for name in theirs if name.endswith(".other")), sources[-1].name)]
    found = dict(theirs) if theirs.keys() & ours.keys() else {}
    for name, (entry, *_) in ours.items():
        found[name] = theirs.get(name) or _renamed(general, entry)
        # An empty plain string is filled as that, and gets no forms beside it.
        if not entry.form and not entry.text:
            found[name] = [_general(found[name])._replace(key=name, message="", form="")]
    return [entry for forms in found.values() for entry in forms]


def _inlined(source: Entry, variables: Mapping[str, list[Entry]]) -> Entry:
    """Spells out the variables that the translation does without."""

    def spelled(found: re.Match[str], number: int) -> str:
        if found["name"] not in variables:
            return _numbered(found, number)
        general = _general(variables[found["name"]])
        variable = general.place.variable
        return general.text.replace(
            variable.placeholder, f"%{variable.number or number}${variable.specifier}"
        )

    if not variables.keys() & variables_in(source.text).keys():
        return source
    return source._replace(text=_rewritten(source.text, spelled))


def _derived(texts: Sequence[Entry], forms: Sequence[Entry]) -> list[Entry]:
    """Makes sources for a variable that only the translation has, with the arguments that it is to show."""
    variable, general = forms[0].place.variable, _general(forms).text
    shown = {number for found, number in _specifiers(general) if found["number"]}

    def spelled(found: re.Match[str], number: int) -> str:
        if number == variable.number and variable.placeholder in general:
            return variable.placeholder
        return _numbered(found, number) if variable.is_whole or number in shown else ""

    sources = [entry for entry in texts if entry.name == texts[-1].name]
    return [entry._replace(text=_rewritten(entry.text, spelled).strip()) for entry in sources]


def _specifiers(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Yields each with the number of its argument."""
    numbers = itertools.count(1)
    for found in DIRECTIVE.finditer(text):
        if found["substitution"] or found["conversion"]:
            yield found, int(found["number"] or next(numbers))


def _rewritten(text: str, spelled: Callable[[re.Match[str], int], str]) -> str:
    new = {found.start(): spelled(found, number) for found, number in _specifiers(text)}
    return DIRECTIVE.sub(lambda found: new.get(found.start(), found[0]), text)


def _numbered(found: re.Match[str], number: int) -> str:
    return found[0] if found["number"] else f"%{number}${found[0][1:]}"


def _type(specifier: str) -> str:
    letter = specifier[-1].lower()
    return "whole" if letter in "diuxo" else "real" if letter in "feg" else letter
