"""YAML as Rails has it, below one key that names the language, or as Symfony has it, without that key."""

import collections
import functools
import re
from collections.abc import Iterator, Sequence

from corpora import languages
from corpora.localisation.apps import naming, tags
from corpora.localisation.apps.monolingual import Entry, Monolingual, Sides
from corpora.localisation.apps.trees import dialects, shapes, yaml_tree
from corpora.localisation.apps.trees.additions import additions, new_text
from corpora.localisation.apps.trees.leaves import KeyPath, leaves
from corpora.localisation.apps.trees.node import Node
from corpora.localisation.apps.trees.yaml_tree import RUBY_WORDS
from corpora.localisation.documents import Document, Edit
from corpora.localisation.format import Pairing
from corpora.localisation.unwritable import Unwritable
from corpora.segments import Flaw

# Rails keeps the formats of dates and numbers under such keys, and each language sets them for itself.
_SETTINGS = re.compile(r"(?:date|time|number)\.(?:.*\.)?(?:formats?|order|delimiter|separator)(?:\.|$)")
_COMMENT = re.compile(r"[ \t]+#")


def entries(document: Document) -> Iterator[Entry | Flaw]:
    return _entries(document, with_inherited=False)


def _source_entries(document: Document) -> Iterator[Entry | Flaw]:
    """A translation may spell out what its source takes from an alias."""
    for item in _entries(document, with_inherited=True):
        if isinstance(item, Entry) and (original := item.place.node.layout.original):
            yield item._replace(text=original.text, place=item.place._replace(is_inherited=True))
        else:
            yield item


def _entries(document: Document, with_inherited: bool) -> Iterator[Entry | Flaw]:
    root = _strings(document)
    if root.hides:
        message = f"{root.key} is defined again later, so what stands here is lost"
        yield Flaw(document.line(root.hides.start), "", "file", message)
    for item in leaves(document, root, with_inherited):
        yield item._replace(text="") if isinstance(item, Entry) and _SETTINGS.match(item.key) else item


def _strings(document: Document) -> Node:
    """Returns the group below the key that names the language, or all of a file that has no such key."""
    root = yaml_tree.parse(document)
    if len(root.members) != 1 or root.is_list:
        return root
    ((key, below),) = root.members.items()
    is_in_path = tags.is_shaped(key) and key in (*document.path.stem.split("."), document.path.parent.name)
    return below if not below.text and (tags.is_known(key) or is_in_path) else root


def changed(document: Document, entry: Entry, text: str, source: Entry) -> Edit:
    """Keys that share one text in the source too are one string, and so they change together."""
    for path in _borrowers(document).get(entry.place.node.start, ()):
        if _shown_at(source.place.root, path) is not _shown_at(source.place.root, source.place.path):
            name = ".".join(path)
            reason = f"{name} takes this text by an alias, and would change too; give that its own text first"
            raise Unwritable({entry.key: reason})
    return yaml_tree.replacement(document, entry.place.node, yaml_tree.quoted(text))


@functools.lru_cache(1)
def _borrowers(document: Document) -> dict[int, list[KeyPath]]:
    """Returns, by where a value starts, the other keys that show it through an alias."""
    found = collections.defaultdict(list)
    for item in leaves(document, _strings(document), with_inherited=True):
        if isinstance(item, Entry):
            place = item.place
            if place.is_inherited:
                found[place.node.start].append(place.path)
            if original := place.node.layout.original:
                found[original.start].append(place.path)
    return found


def _shown_at(root: Node, path: KeyPath) -> Node | None:
    node = root
    for key in path:
        if not (member := node.members.get(key) or (node.inherited or {}).get(key)):
            return None
        node = member
    return node.layout.original or node


def added(document: Document, new: Sequence[tuple[Entry, str]]) -> Iterator[Edit]:
    root = _strings(document)
    lacks_language = new[0][0].place.root.key and not root.key and not root.members
    for addition in additions(root, (new_text(source, text) for source, text in new)):
        if lacks_language:
            wrapped = Node(0, 0, {_language(document): addition.content})
            addition = addition._replace(content=wrapped)
        yield from yaml_tree.extended(document, addition)


def _aligned(document: Document, pairing: Pairing, sides: Sides) -> Sides:
    if "+intl-icu" in document.path.name:
        return dialects.aligned(document, pairing, sides, "icu")
    has_language_key = bool(sides.sources and sides.sources[0].place.root.key)
    is_rails = has_language_key and any("%{" in source.text for source in sides.sources)
    return dialects.aligned(document, pairing, sides, "rails" if is_rails else "")


def _flaws(document: Document, sources: Sequence[Entry], translations: Sequence[Entry]) -> Iterator[Flaw]:
    yield from shapes.flaws(sources, translations)
    yield from _cut_by_comments(document, sources, translations)
    if not sources or not translations or not sources[0].place.root.key:
        return
    root = translations[0].place.root
    if message := _wrong_root(document, root):
        yield Flaw(document.line(document.text.rfind(root.key, 0, root.start)), "", "file", message)
    by_key = {source.key: source for source in sources}
    for entry in translations:
        source = by_key.get(entry.key) or by_key.get(f"{entry.message}.other")
        # Only Ruby takes these words for values: JavaScript's and PHP's readers follow a later YAML.
        if source and source.text and source.formats <= {"rails", "braces"}:
            yield from (Flaw(entry.line, entry.key, "file", own) for own in _bare_words(entry, source))


def _cut_by_comments(
    document: Document, sources: Sequence[Entry], translations: Sequence[Entry]
) -> Iterator[Flaw]:
    """Only a source that has the sign itself tells `Article #1` from a translator's comment."""
    with_sign = {source.name for source in sources if "#" in source.text}
    for entry in translations:
        node = entry.place.node
        is_in_doubt = entry.name in with_sign and node.spelling and "#" not in entry.text
        if is_in_doubt and _COMMENT.match(document.text, node.end):
            message = "# starts a comment, so the rest of the text is lost. Put the text in quotation marks"
            yield Flaw(entry.line, entry.key, "file", message)


def _bare_words(entry: Entry, source: Entry) -> Iterator[str]:
    ours, theirs = entry.place.node, source.place.node
    if (
        RUBY_WORDS.fullmatch(ours.spelling)
        and ours.spelling != "null"
        and not RUBY_WORDS.fullmatch(theirs.spelling)
    ):
        yield f'a bare {ours.spelling} is no text in YAML. Write "{ours.spelling}"'
    if RUBY_WORDS.fullmatch(ours.key) and not RUBY_WORDS.fullmatch(theirs.key):
        yield f'a bare {ours.key} is no text in YAML, so this key is never found. Write "{ours.key}":'


def _wrong_root(document: Document, root: Node) -> str:
    language, key = _language(document), root.key.strip("\"':")
    if not key:
        return f"its strings must stand below one key that names the language, {language}:"
    if RUBY_WORDS.fullmatch(root.key):
        return f'a bare {key} is no text in YAML, so the language is never found. Write "{key}":'
    if not language or tags.language(key) == language:
        return ""
    # `zh.yml` may well hold `zh-CN`, unless that has a file of its own.
    own_file = document.path.with_name(key + document.path.suffix)
    if languages.base(key) != languages.base(language) or own_file.exists():
        return f"its strings stand below {key}:, but the file's name says {language}"
    return ""


def _language(document: Document) -> str:
    return naming.pairing(document.path, document.reading, naming.usual_places).language


FORMAT = Monolingual(
    entries,
    changed,
    added,
    plural_rules=dialects.plural_rules,
    source_entries=_source_entries,
    aligned=_aligned,
    compared=_flaws,
).format("YAML", (".yml", ".yaml"), is_common=True)
