"""Android's string resources: strings, plurals and arrays."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from corpora import languages
from corpora.localisation import xml_splicing, xml_units
from corpora.localisation.apps import naming
from corpora.localisation.apps.escapes import escaped, unescaped
from corpora.localisation.apps.monolingual import Entry, Monolingual
from corpora.localisation.documents import Document, Edit
from corpora.localisation.xml_units import Element
from corpora.syntaxes import markup

_FOLDER = re.compile(r"values((?:-mcc\d+|-mnc\d+)*)(?:-(b\+[\w+]+|[a-z]{2,3}(?:-r[A-Z]{2})?))?((?:-.+)?)")
_LIMIT = re.compile(r"CHAR[ _]LIMIT\s*=\s*(\d{1,6})")
_PART = re.compile(r'\\.|"|[ \t\r\n]+|[^\\" \t\r\n]+', re.DOTALL)
_RAW = "\0"


def entries(document: Document) -> Iterator[Entry]:
    for element in xml_units.elements(
        document.path, document.reading, ["resources"], ("string", "plurals", "string-array")
    ):
        name = element.get("name") + (f"|{element.get('product')}" if element.get("product") else "")
        if element.get("translatable") == "false":
            continue
        limit = _LIMIT.search(element.comment)
        formats = frozenset({"no-c"} if element.get("formatted") == "false" else ())
        for number, item in enumerate([element] if element.name == "string" else element.all("item")):
            form = item.get("quantity")
            key = name if item is element else f"{name}[{form or number}]"
            # A reference to another resource is no text.
            if not item.text.lstrip().startswith(("@", "?")):
                details = (
                    element.comment,
                    int(limit[1]) if limit else 0,
                    formats,
                    name if form else "",
                    form,
                )
                yield Entry(key, _text(item), item.line, item, *details)


def _text(element: Element) -> str:
    """Runs of white space are one space, but within quotation marks. Tags of style stay, as markup."""
    parts, quoted = [], False
    for is_tag, content in _flat(element):
        for part in [content] if is_tag else _PART.findall(content):
            if is_tag:
                parts.append(part.replace("\\", "\\\\"))
            elif part == '"':
                quoted = not quoted
            else:
                parts.append(_RAW if part[0] in " \t\r\n" and not quoted else part)
    return unescaped(re.sub(f"{_RAW}+", " ", "".join(parts).strip(_RAW)))


def _flat(element: Element) -> Iterator[tuple[bool, str]]:
    for is_text, run in xml_units.runs(element):
        if is_text:
            yield False, run
        elif run.namespace:
            # xliff:g only tells translators what to leave alone.
            yield from _flat(run)
        else:
            attributes = "".join(f" {name}={quoteattr(value)}" for name, value in run.attributes.items())
            yield True, f"<{run.name}{attributes}{'' if run.content else '/'}>"
            if run.content:
                yield from _flat(run)
                yield True, f"</{run.name}>"


def changed(document: Document, entry: Entry, text: str, source: Entry) -> Edit:
    element, data = entry.place, document.text.encode()
    start, end, lead, tail = xml_splicing.content_of(element, data)
    spelled = _spelled(text, source.place, b"<![CDATA[" in data[start:end])
    return len(data[:start].decode()), len(data[:end].decode()), lead + spelled + tail


def added(document: Document, new: Iterable[tuple[Entry, str]]) -> Iterator[Edit]:
    """Adds plain strings. Which forms a plural needs, or which items an array, is the translator's to say."""
    end, last = document.text.rfind("</resources"), document.text.rfind("<string")
    indent = document.indent(last) if last >= 0 else "    "
    for source, text in new:
        if source.place.name == "string" and end >= 0:
            names = ((name, source.place.get(name)) for name in ("name", "product", "formatted"))
            attributes = "".join(f" {name}={quoteattr(value)}" for name, value in names if value)
            element = f"<string{attributes}>{_spelled(text, source.place, as_cdata=False)}</string>"
            yield end, end, indent + element + document.line_end


def _spelled(text: str, source: Element, as_cdata: bool) -> str:
    """Tags are written as elements where the source has them so."""
    styles = {element.name for element in xml_units.descendants(source) if not element.namespace}
    tags = [re.escape(tag.text) for tag in markup.tags(text, styles) if tag.name in styles]
    parts = re.split(f"({'|'.join(tags)})", text) if tags else [text]
    for i in range(0, len(parts), 2):
        spelled = re.sub(r"(?<= ) ", r"\\u0020", escaped(parts[i], "'\""))
        parts[i] = (
            f"<![CDATA[{spelled}]]>" if as_cdata and not tags and "]]>" not in text else escape(spelled)
        )
    return re.sub(
        r"^[@?]|^ | $", lambda sign: "\\u0020" if sign[0] == " " else f"\\{sign[0]}", "".join(parts)
    )


def _places(path: Path, source_language: str) -> Iterator[naming.Place]:
    if folder := _FOLDER.fullmatch(path.parent.name):
        code = folder[2] if folder[2] and languages.is_code(folder[2]) else source_language
        own = (f"values-{spelling}" for spelling in naming.spellings(source_language))
        names = [f"values{folder[1]}{folder[3]}", "values", *own]
        yield naming.Place(code, [path.parent.with_name(name) / path.name for name in names])


FORMAT = Monolingual(entries, changed, added, places=_places).format(
    "Android resources", (".xml",), mark=rb"<(?:string|plurals)", is_common=True
)
