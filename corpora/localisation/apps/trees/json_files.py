"""JSON: flat, nested, i18next's, a browser extension's, and Flutter's ARB."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from configs.errors import UserError
from configs.reading import Reading
from corpora import languages
from corpora.localisation.apps import manifests, naming
from corpora.localisation.apps.monolingual import Entry, Monolingual, Sides
from corpora.localisation.apps.trees import dialects, json_tree, shapes, webextension
from corpora.localisation.apps.trees.additions import New, additions, new_text
from corpora.localisation.apps.trees.leaves import leaves, replaced
from corpora.localisation.documents import Document, Edit
from corpora.localisation.format import Pairing
from corpora.segments import Flaw

# A group with `defaultMessage` and no other keys than these is one string, with what is known of it.
_DESCRIBED = {
    "defaultMessage",
    "description",
    "placeholders",
    "context",
    "developer_comment",
    "character_limit",
}
# JSON has no comments, so people write them under such keys. ARB describes its strings under `@`.
_NO_STRINGS = ("@", "$schema", "//", "_comment")


def entries(document: Document) -> Iterator[Entry | Flaw]:
    root = json_tree.parse(document)
    if not root.is_group:
        raise document.refusal(0, "holds no object of strings. Leave it out with --exclude.")
    is_extension = webextension.is_its(document)
    for item in leaves(document, root):
        if isinstance(item, Flaw):
            if not item.message.startswith(_NO_STRINGS):
                yield item
        elif not any(map(_is_no_string, item.place.path)):
            yield from _described(item, is_extension)


def _is_no_string(key: str) -> bool:
    return key.startswith(_NO_STRINGS) and (" " not in key or key.startswith("//"))


def _described(entry: Entry, is_extension: bool) -> Iterator[Entry]:
    """Yields a string with its description, and nothing for the parts of a description."""
    path, parent = entry.place.path, entry.place.parent
    if is_extension and len(path) > 1:
        is_text = path[1:] == ("message",)
    elif "defaultMessage" in parent.members and parent.members.keys() <= _DESCRIBED and len(path) > 1:
        is_text = path[-1] == "defaultMessage"
    else:
        about = parent.members.get(f"@{path[-1]}")
        yield entry._replace(note=about.at("description").text) if about else entry
        return
    if is_text:
        yield entry._replace(key=".".join(path[:-1]), note=parent.at("description").text)


def changed(document: Document, entry: Entry, text: str, source: Entry) -> Edit:
    spelled = json_tree.spelled(document, text)
    if "placeholders" not in entry.place.parent.members and (listed := webextension.needed(source, text)):
        is_on_one_line = document.line(entry.place.parent.start) == entry.line
        lead = " " if is_on_one_line else document.line_end + document.indent(entry.place.node.start)
        spelled += f',{lead}"placeholders": {json_tree.spelled(document, json_tree.plain(listed))}'
    return replaced(entry, spelled)


def added(document: Document, new: Sequence[tuple[Entry, str]]) -> Iterator[Edit]:
    root = json_tree.parse(document)
    is_flat = any(node.text for node in root.members.values())
    values = []
    for source, text in new:
        value = new_text(source, text)
        # Only the source need describe its strings.
        if is_flat and value.path[1:] == ("defaultMessage",):
            value = value._replace(path=value.path[:1])
        values.append(value)
        is_listed = "placeholders" in root.at(value.path[0]).members
        if not is_listed and (listed := webextension.needed(source, text)):
            values.append(New(source, (value.path[0], "placeholders"), listed))
    step = json_tree.step(document, root)
    for target, content, _ in additions(root, values):
        yield json_tree.extended(document, target, json_tree.plain(content), step)


def _aligned(document: Document, pairing: Pairing, sides: Sides) -> Sides:
    return dialects.aligned(document, pairing, sides, "webextension" if webextension.is_its(document) else "")


def _flaws(document: Document, sources: Sequence[Entry], translations: Sequence[Entry]) -> Iterator[Flaw]:
    yield from shapes.flaws(sources, translations)
    yield from shapes.plain_values(sources, translations)
    yield from webextension.flaws(document, sources, translations)


def _has_texts_as_keys(path: Path, reading: Reading) -> bool:
    try:
        members = json_tree.parse(Document(path, reading)).members
    except (UserError, OSError):
        return False
    return not any(node.is_group for node in members.values()) and dialects.are_texts(members)


def _aligned_for_flutter(document: Document, _: Pairing, sides: Sides) -> Sides:
    formats = frozenset({"icu" if manifests.flutter_escapes(document.path) else "flutter"})
    return Sides([source._replace(formats=formats) for source in sides.sources], sides.translations)


def _wrong_locale(document: Document, _: Sequence[Entry], translations: Sequence[Entry]) -> Iterator[Flaw]:
    """Flutter stops its build at a `@@locale` that is not the language in the file's name."""
    if translations and (declared := translations[0].place.root.at("@@locale")).text:
        named = naming.pairing(document.path, document.reading, naming.usual_places).language
        if named and languages.base(named) != languages.base(declared.text):
            message = f"@@locale is {declared.text}, but the file's name says {named}"
            yield Flaw(document.line(declared.start), "", "file", message)


FORMAT = Monolingual(
    entries,
    changed,
    added,
    plural_rules=dialects.plural_rules,
    aligned=_aligned,
    compared=_flaws,
    has_texts_as_keys=_has_texts_as_keys,
).format("JSON", (".json",), is_common=True)
ARB = Monolingual(entries, changed, added, aligned=_aligned_for_flutter, compared=_wrong_locale).format(
    "ARB", (".arb",)
)
