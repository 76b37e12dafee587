"""What takes the sources, and a language's other files, to tell."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from configs.errors import UserError
from corpora.localisation.apps.android import folders, resources, texts
from corpora.localisation.apps.android.flaws import STOPS
from corpora.localisation.apps.android.resources import NUMBERED, Name
from corpora.localisation.apps.entry import Entry
from corpora.localisation.apps.monolingual import Sides
from corpora.localisation.documents import Document
from corpora.localisation.format import Pairing
from corpora.localisation.xml_units import Element
from corpora.segments import Flaw
from corpora.syntaxes import markup

_DAMAGED_BREAK = re.compile(r"\\ n|\\N|/n(?![a-zà-ÿ])")
_QUOTES = re.compile('["“”„«»‘’「」]')


def aligned(document: Document, pairing: Pairing, sides: Sides) -> Sides:
    """Keeps the sources of what the file holds, and those of its namesake that its language has nowhere."""
    own, elsewhere = resources.read(document).by_name, _in_siblings(document)
    formats = {entry.key: entry for entry in sides.translations}
    is_alone = len(pairing.sources) == 1 and pairing.sources[0].parent.name != "values"
    files: dict[Name, Path] = {}
    sources = []
    for source in sides.sources:
        file, name, resource, item = source.place
        if files.setdefault(name, file) != file:
            continue
        # An <array> may hold numbers or colours.
        is_due = (is_alone or file.name == document.path.name) and resource.name != "array"
        if name not in own and (not is_due or name in elsewhere):
            continue
        # aapt2 goes by the attributes of the translation. A correction has its source's tags.
        if translation := formats.get(source.key):
            is_restyled = texts.styles(translation.place.item) and not texts.styles(item)
            is_strict = is_restyled and source.formats == NUMBERED
            source = source._replace(formats=NUMBERED if is_strict else translation.formats)
        sources.append(source)
    return Sides(sources, sides.translations)


def compared(document: Document, sources: Sequence[Entry], translations: Sequence[Entry]) -> Iterator[Flaw]:
    theirs = {source.name: source for source in sources} | {source.key: source for source in sources}
    elsewhere = _in_siblings(document)
    is_for_aapt = folders.is_for_aapt(document.path)
    reported = set()
    for entry in translations:
        name, item = entry.place.name, entry.place.item
        if name in elsewhere and name not in reported and is_for_aapt:
            reported.add(name)
            yield Flaw(entry.line, entry.key, "file", f"is also defined in {elsewhere[name]}, {STOPS}")
        source = theirs.get(entry.key) or theirs.get(entry.name)
        if not source or not is_for_aapt:
            continue
        if fault := _of_tags(source, entry):
            yield Flaw(entry.line, entry.key, "file", fault)
        if "\n" in source.text and (damaged := _damaged_break(source, entry)):
            yield Flaw(entry.line, entry.key, "file", f"{damaged} is no line break; write \\n")
        if '"' in item.text and texts.read(item).loses_quotes and _lacks_quotes(source, entry):
            message = 'its quotation marks are dropped; write \\"'
            yield Flaw(entry.line, entry.key, "file", message, sure=False)
        if (target := _unknown_target(document, item, source.place.item)) is not None:
            yield Flaw(entry.line, entry.key, "file", f"refers to {target}, which no file here defines")


def _in_siblings(document: Document) -> dict[Name, str]:
    found: dict[Name, str] = {}
    for path in folders.siblings(document.path):
        # A broken one is reported when it is read itself.
        with contextlib.suppress(UserError):
            found |= dict.fromkeys(resources.read(Document(path, document.reading)).by_name, path.name)
    return found


def _of_tags(source: Entry, entry: Entry) -> str:
    """The app reads a string in one way for all languages: as styled text, or as HTML in plain text."""
    if "<" not in source.text or "<" not in entry.text:
        return ""
    theirs, ours = ({name.lower() for name in texts.styles(own.place.item)} for own in (source, entry))
    shared = {tag.name for tag in markup.tags(source.text)} & {tag.name for tag in markup.tags(entry.text)}
    if dropped := sorted(shared & ours - theirs):
        return f"<{dropped[0]}> is dropped, since it is not escaped as in the source; write &lt;{dropped[0]}>"
    if shown := sorted(shared & theirs - ours):
        return f"<{shown[0]}> is shown as it stands, since it is escaped and the source's is not"
    return ""


def _damaged_break(source: Entry, entry: Entry) -> str:
    """Only a lost line break tells `/n` from a slash before a word."""
    found = _DAMAGED_BREAK.search(entry.place.item.text)
    is_lost = entry.text.count("\n") < source.text.count("\n")
    return found[0] if found and is_lost and found[0] not in source.place.item.text else ""


def _lacks_quotes(source: Entry, entry: Entry) -> bool:
    theirs, ours = (_QUOTES.findall(markup.without_tags(own.text)) for own in (source, entry))
    return len(ours) < len(theirs)


def _unknown_target(document: Document, item: Element, source: Element) -> str | None:
    """A library may define what the source refers to."""
    reference = texts.reference(item)
    target = re.fullmatch(r"@string/([\w.-]+)", reference)
    if not target or reference == texts.reference(source):
        return None
    defaults = folders.files_in(document.path.absolute().parent.with_name("values"))
    files = [document, *(Document(path, document.reading) for path in defaults)]
    return None if any(("string", target[1]) in resources.read(file).by_name for file in files) else reference
