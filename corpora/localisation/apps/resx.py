"""The resources of .NET: `.resx`, and the `.resw` of Windows apps."""

import functools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.sax.saxutils import quoteattr

from corpora.localisation import xml_units
from corpora.localisation.apps import xml_documents
from corpora.localisation.apps.entry import Entry
from corpora.localisation.apps.monolingual import Monolingual
from corpora.localisation.documents import Document, Edit
from corpora.localisation.xml_units import Element

# Microsoft's instructions to translators, in a comment.
_LOCKED = "{Locked}"
_LIMIT = re.compile(r"\{MaxLength=(\d{1,6})\}")
# A string is a format only if the program makes it one. Others have `%1`, as Windows' own messages do.
_ARGUMENT = re.compile(r"\{\d+[,:}]")


@functools.lru_cache(8)
def _parsed(path: Path, text: str) -> tuple[Element, list[Element]]:
    root, *elements = xml_units.outline(path, xml_units.blocks_of(text), ["root"], ["data"])
    return root, [element for element in elements if element.parent is root]


def _entries(document: Document) -> Iterator[Entry]:
    for data in _parsed(document.path, document.text)[1]:
        # The designer of Windows Forms keeps its own notes under names that start with ">>".
        if data.name != "data" or not _is_string(data) or data.get("name").startswith(">>"):
            continue
        value, comment = data.first("value"), data.first("comment")
        text, note = value.text if value else data.own_text.strip(), comment.text if comment else ""
        limit = _LIMIT.search(note)
        yield Entry(
            data.get("name"),
            text,
            (value or data).line,
            data,
            note=note,
            max_length=int(limit[1]) if limit else 0,
            formats=frozenset({"dotnet"} if _ARGUMENT.search(text) else ()),
        )


def _source_entries(document: Document) -> Iterator[Entry]:
    """Each language has a copy of a locked string, which is not to be judged."""
    return (entry._replace(text="") if _LOCKED in entry.note else entry for entry in _entries(document))


def _is_string(data: Element) -> bool:
    return not data.get("mimetype") and data.get("type").partition(",")[0] in ("", "System.String")


def _changed(document: Document, entry: Entry, text: str, _: Entry) -> Edit:
    data, markup = entry.place, xml_documents.escaped(document, text)
    if value := data.first("value"):
        return xml_documents.filled(document, value, markup)
    return xml_documents.filled(document, data, f"<value>{markup}</value>")


def _added(document: Document, new: Sequence[tuple[Entry, str]]) -> Iterator[Edit]:
    root, children = _parsed(document.path, document.text)
    lines = []
    for source, text in new:
        value = f"\t<value>{xml_documents.escaped(document, text)}</value>"
        lines += [f'<data name={quoteattr(source.key)} xml:space="preserve">', value, "</data>"]
    yield xml_documents.extended(document, root, lines, children[-1] if children else None)


FORMAT = Monolingual(_entries, _changed, _added, source_entries=_source_entries).format(
    ".NET resources", (".resx", ".resw")
)
