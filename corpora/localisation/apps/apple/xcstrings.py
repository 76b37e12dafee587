"""Xcode's string catalogues, which hold every language in one file. An id starts with its language."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from configs.reading import Reading
from corpora import languages
from corpora.localisation.apps.apple import substitutions
from corpora.localisation.apps.apple.substitutions import Place, Variable
from corpora.localisation.apps.entry import Entry
from corpora.localisation.apps.matching import Match, matches
from corpora.localisation.apps.trees import json_tree
from corpora.localisation.apps.trees.node import Node
from corpora.localisation.documents import Document
from corpora.localisation.format import Format
from corpora.localisation.unwritable import Unwritable
from corpora.segments import Flaw, Segment


class _Message(NamedTuple):
    language: str
    sources: list[Entry]
    translations: list[Entry]

    def matches(self) -> list[Match]:
        sources = substitutions.aligned(self.sources, self.translations)
        found = matches(sources, self.translations, self.language, substitutions.plural_rules)
        return [match for match in found if match.source.text.strip()]


def _scan(path: Path, reading: Reading) -> Iterator[Segment | Flaw]:
    document = Document(path, reading)
    root = json_tree.parse(document)
    source_language = languages.normalised(root.at("sourceLanguage").text)
    for message in _messages(document, root):
        yield from (match.segment(path, source_language, message.language) for match in message.matches())
        yield from substitutions.flaws(message.sources, message.translations)
    yield from _repeats(document, root)


def _repeats(document: Document, group: Node) -> Iterator[Flaw]:
    """A merge can leave a key or a language twice in one object, and only one of the two is read."""
    for key, node in group.members.items():
        if earlier := node.hides:
            differs = json_tree.plain(earlier) != json_tree.plain(node)
            message = f"{key!r} is defined twice, with {'other' if differs else 'the same'} contents"
            yield Flaw(document.line(node.start), "", "file", message, sure=differs)
        if node.is_group:
            yield from _repeats(document, node)


def _with_translations(path: Path, reading: Reading, new: Mapping[int, str]) -> bytes:
    document = Document(path, reading)
    root = json_tree.parse(document)
    messages = list(_messages(document, root))
    found = [match for message in messages for match in message.matches()]
    edits, absent = [], []
    for number, text in sorted(new.items()):
        if entry := found[number].translation:
            for key, value in _unit(text).items():
                if (node := entry.place.node.at(key)).end:
                    edits.append((node.start, node.end, json_tree.spelled(document, value)))
        else:
            absent.append((found[number].source, text))
    present = substitutions.by_owner(entry for message in messages for entry in message.translations)
    if refused := substitutions.refusals(present, absent):
        raise Unwritable(refused)
    values = [value for source, text in absent for value in _values(root, source, text)]
    return document.edited([*edits, *json_tree.insertions(document, root, values)])


def _unit(text: str) -> dict[str, str]:
    return {"state": "translated", "value": text}


def _values(root: Node, source: Entry, text: str) -> Iterator[tuple[tuple[str, ...], Any]]:
    path, variable = source.place.path, source.place.variable
    if variable and not root.at(*path).end:
        if variable.number:
            yield (*path, "argNum"), variable.number
        yield (*path, "formatSpecifier"), variable.specifier
    form = ("variations", "plural", source.form) if source.form else ()
    yield (*path, *form, "stringUnit"), _unit(text)


def _messages(document: Document, root: Node) -> Iterator[_Message]:
    source_language, strings = root.at("sourceLanguage").text, root.at("strings").members
    if not source_language:
        raise document.refusal(0, "has no sourceLanguage, so it is no string catalogue.")
    wanted = languages.normalised(document.reading.target_language)
    codes = {code for node in strings.values() for code in node.at("localizations").members}
    for code in sorted(codes - {source_language}):
        language = languages.normalised(code)
        for key, node in strings.items() if wanted in ("", language) else ():
            if node.at("shouldTranslate").value is False or node.at("extractionState").text == "stale":
                continue
            place = Place(f"{code}/{key}", ("strings", key, "localizations", code))
            sources = list(_localisation(document, node.at("localizations", source_language), place))
            # A string with no source of its own is its key.
            sources = sources or [Entry(place.owner, key, 0, place)]
            noted = [source._replace(note=node.at("comment").text) for source in sources]
            translations = list(_localisation(document, node.at("localizations", code), place))
            yield _Message(language, noted, translations)


def _localisation(document: Document, node: Node, place: Place) -> Iterator[Entry]:
    texts = list(_entries(document, node, place.owner, place))
    yield from texts
    for name, inner in node.at("substitutions").members.items():
        number = inner.at("argNum").value
        if not isinstance(number, int):
            number = max((substitutions.variables_in(entry.text).get(name, 0) for entry in texts), default=0)
        is_whole = bool(texts) and all(substitutions.whole_variable(entry.text) == name for entry in texts)
        variable = Variable(name, number, inner.at("formatSpecifier").text, "%arg", is_whole)
        own = place._replace(path=(*place.path, "substitutions", name), variable=variable)
        yield from _entries(document, inner, f"{place.owner}|{name}", own)


def _entries(document: Document, node: Node, name: str, place: Place) -> Iterator[Entry]:
    unit = node.at("stringUnit")
    if isinstance((value := unit.at("value")).value, str):
        draft = unit.at("state").text in ("new", "needs_review")
        yield Entry(name, value.value, document.line(value.start), place._replace(node=unit), draft=draft)
    for kind, variations in node.at("variations").members.items():
        for case, inner in variations.members.items():
            if kind == "plural":
                forms = _entries(document, inner, f"{name}|plural.{case}", place)
                yield from (entry._replace(message=name, form=case) for entry in forms)
            else:
                own = place._replace(path=(*place.path, "variations", kind, case))
                yield from _entries(document, inner, f"{name}|{kind}.{case}", own)


FORMAT = Format("String Catalog", (".xcstrings",), _scan, _with_translations, syntax="apple")
