"""Xcode's string catalogues, which hold every language in one file."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from configs.reading import Reading
from corpora import languages
from corpora.localisation.apps import json_tree
from corpora.localisation.apps.json_tree import Node
from corpora.localisation.apps.monolingual import Entry, Match, matches
from corpora.localisation.documents import Document
from corpora.localisation.format import Format
from corpora.segments import Segment


def segments(path: Path, reading: Reading) -> Iterator[Segment]:
    """An id starts with its language, as in `de/Cancel`."""
    document = Document(path, reading)
    root = json_tree.parse(document)
    for language, match in _matches(document, root):
        source_language = languages.normalised(root.at("sourceLanguage").text)
        yield match.segment(path, source_language, languages.normalised(language))


def with_translations(path: Path, reading: Reading, new: Mapping[int, str]) -> bytes:
    document = Document(path, reading)
    root = json_tree.parse(document)
    edits, absent = [], []
    for number, (_, match) in enumerate(_matches(document, root)):
        if number in new and match.translation:
            unit = root.at(*match.translation.place)
            changes = ((unit.at("value"), new[number]), (unit.at("state"), "translated"))
            edits += [
                (node.start, node.end, json_tree.spelled(document, text))
                for node, text in changes
                if node.end
            ]
        elif number in new:
            absent.append((match.source.place, {"state": "translated", "value": new[number]}))
    return document.edited([*edits, *json_tree.insertions(document, root, absent)])


def _matches(document: Document, root: Node) -> Iterator[tuple[str, Match]]:
    source_language, strings = root.at("sourceLanguage").text, root.at("strings").members
    if not source_language:
        raise document.refusal(0, "has no sourceLanguage, so it is no string catalogue.")
    wanted = languages.normalised(document.reading.target_language)
    found = sorted(
        {code for node in strings.values() for code in node.at("localizations").members} - {source_language}
    )
    for language in (code for code in found if wanted in ("", languages.normalised(code))):
        for key, node in strings.items():
            if node.at("shouldTranslate").value is False or node.at("extractionState").text == "stale":
                continue
            name, place = f"{language}/{key}", ("strings", key, "localizations", language)
            source, own = (node.at("localizations", code) for code in (source_language, language))
            # A string with no source of its own is its key.
            sources = list(_entries(document, source, name, place)) or [
                Entry(name, key, 0, (*place, "stringUnit"))
            ]
            translations = list(_entries(document, own, name, place))
            # A translation may vary by device where its source does not.
            named = {entry.message or entry.key for entry in sources}
            varied = (entry.message or entry.key for entry in translations if "|device." in entry.key)
            sources += [sources[0]._replace(key=device) for device in varied if device not in named]
            noted = (entry._replace(note=node.at("comment").text) for entry in sources if entry.text.strip())
            yield from (
                (language, match) for match in matches(noted, translations, languages.normalised(language))
            )


def _entries(document: Document, node: Node, name: str, place: tuple[str, ...]) -> Iterator[Entry]:
    if isinstance((value := node.at("stringUnit", "value")).value, str):
        draft = node.at("stringUnit", "state").text in ("new", "needs_review")
        yield Entry(name, value.value, document.line(value.start), (*place, "stringUnit"), draft=draft)
    for kind, variations in node.at("variations").members.items():
        for case, inner in variations.members.items():
            for entry in _entries(
                document, inner, f"{name}|{kind}.{case}", (*place, "variations", kind, case)
            ):
                yield entry._replace(message=name, form=case) if kind == "plural" else entry
    for argument, inner in node.at("substitutions").members.items():
        yield from _entries(document, inner, f"{name}|{argument}", (*place, "substitutions", argument))


FORMAT = Format("String Catalog", (".xcstrings",), segments, with_translations)
