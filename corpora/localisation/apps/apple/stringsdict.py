"""Apple's `.stringsdict` files. Ids are made as those of a string catalogue are, but for the language."""

from collections.abc import Iterator, Sequence

from corpora.languages import PLURAL_FORMS
from corpora.localisation.apps import xml_documents
from corpora.localisation.apps.apple import plists, substitutions
from corpora.localisation.apps.apple.substitutions import Place, Variable
from corpora.localisation.apps.entry import Entry
from corpora.localisation.apps.monolingual import Monolingual, Sides
from corpora.localisation.documents import Document, Edit
from corpora.localisation.format import Pairing
from corpora.localisation.unwritable import Unwritable
from corpora.localisation.xml_units import Element
from corpora.segments import Flaw

_TEXT = "NSStringLocalizedFormatKey"
_RULE, _PLURAL = "NSStringFormatSpecTypeKey", "NSStringPluralRuleType"
_TYPE = "NSStringFormatValueTypeKey"
_VARIATIONS = {"NSStringDeviceSpecificRuleType": "device", "NSStringVariableWidthRuleType": "width"}


def _entries(document: Document) -> Iterator[Entry | Flaw]:
    for key, value in plists.members(plists.root(document)):
        yield from _message(value, Place(key, (key,)))


def _message(holder: Element, place: Place) -> Iterator[Entry | Flaw]:
    text = plists.texts(holder).get(_TEXT, "")
    numbers = substitutions.variables_in(text)
    for key, value in plists.members(holder):
        own = place._replace(path=(*place.path, key), node=value)
        if key == _TEXT:
            yield Entry(place.owner, text, value.line, own)
        elif key in _VARIATIONS:
            yield from _variations(value, _VARIATIONS[key], own)
        elif value.name == "dict":
            specifier = plists.texts(value).get(_TYPE, "")
            is_whole = substitutions.whole_variable(text) == key
            variable = Variable(key, numbers.get(key, 0), specifier, f"%{specifier or 'd'}", is_whole)
            yield from _forms(value, own._replace(variable=variable))
    keys = {key for key, _ in plists.members(holder)}
    if keys and not keys & {_TEXT, *_VARIATIONS}:
        yield Flaw(holder.line, place.owner, "file", f"has no {_TEXT}, so its forms are never shown")


def _variations(holder: Element, kind: str, place: Place) -> Iterator[Entry | Flaw]:
    for case, value in plists.members(holder):
        name = f"{place.owner}|{kind}.{case}"
        if value.name == "string":
            yield Entry(name, value.text, value.line, place._replace(path=(*place.path, case), node=value))
        else:
            yield from _message(value, Place(name, (*place.path, case)))


def _forms(holder: Element, place: Place) -> Iterator[Entry | Flaw]:
    name, rule = f"{place.owner}|{place.path[-1]}", plists.texts(holder).get(_RULE)
    if rule not in (_PLURAL, "NSStringGenderRuleType"):
        yield Flaw(holder.line, name, "file", f"its {_RULE} is not {_PLURAL}")
    for form, value in plists.members(holder):
        own = place._replace(node=value)
        if form in PLURAL_FORMS:
            yield Entry(f"{name}|plural.{form}", value.text, value.line, own, message=name, form=form)
        elif rule == _PLURAL and form not in (_RULE, _TYPE):
            yield Flaw(value.line, name, "file", f"{form!r} is no plural form, so it is never shown")


def _aligned(_: Document, __: Pairing, sides: Sides) -> Sides:
    ours, sources = substitutions.by_owner(sides.translations), []
    for owner, theirs in substitutions.by_owner(sides.sources).items():
        own = ours.get(owner, [])
        # A text that is one variable, in both languages, has nothing to translate.
        texts = [entry.text for entry in theirs + own if entry.key == owner]
        is_bare = all(map(substitutions.whole_variable, texts))
        for source in substitutions.aligned(theirs, own):
            sources.append(source._replace(text="") if is_bare and source.key == owner else source)
    return Sides(sources, sides.translations)


def _compared(_: Document, sources: Sequence[Entry], translations: Sequence[Entry]) -> Iterator[Flaw]:
    theirs = substitutions.by_owner(sources)
    for owner, own in substitutions.by_owner(translations).items():
        yield from substitutions.flaws(theirs.get(owner, []), own)


def _changed(document: Document, entry: Entry, text: str, _: Entry) -> Edit:
    return xml_documents.filled(document, entry.place.node, xml_documents.escaped(document, text))


def _added(document: Document, new: Sequence[tuple[Entry, str]]) -> Iterator[Edit]:
    present = substitutions.by_owner(entry for entry in _entries(document) if isinstance(entry, Entry))
    new = [*new, *((form, "") for source, text in new for form in _textless_forms(source, text))]
    values: list[tuple[tuple[str, ...], str]] = []
    for source, text in new:
        owner, path, _, variable = source.place
        if not variable:
            values.append((path, text))
            continue
        if variable.is_whole:
            values.append(((*path[:-1], _TEXT), f"%#@{variable.name}@"))
            present.setdefault(owner, [Entry(owner, "", 0, Place(owner, path[:-1]))])
        values.append(((*path, _RULE), _PLURAL))
        if variable.specifier:
            values.append(((*path, _TYPE), variable.specifier))
        values.append(((*path, source.form), text))
    if refused := substitutions.refusals(present, new):
        raise Unwritable(refused)
    return plists.insertions(document, values)


def _textless_forms(source: Entry, text: str) -> list[Entry]:
    """A variable with only empty forms just uses up an argument. It has no segments, and is copied."""
    owner, path, node, _ = source.place
    if path[-1] != _TEXT:
        return []
    found = (own for own in _message(node.parent, Place(owner, path[:-1])) if isinstance(own, Entry))
    forms = [own for own in found if own.form and own.place.variable.name in substitutions.variables_in(text)]
    with_text = {own.message for own in forms if own.text.strip()}
    return [own for own in forms if own.message not in with_text]


FORMAT = Monolingual(
    _entries, _changed, _added, plural_rules=substitutions.plural_rules, aligned=_aligned, compared=_compared
).format("Apple plurals", (".stringsdict",), syntax="apple")
