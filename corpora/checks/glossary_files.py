"""Reads a glossary from TBX or from a table."""

import re
from collections.abc import Iterator
from pathlib import Path

from configs.errors import UserError
from configs.reading import Reading
from corpora import languages
from corpora.checks.glossary import Glossary, Term
from corpora.localisation import xml_units
from corpora.localisation.xml_units import XML_LANG, Element

_FORBIDDEN = re.compile(
    r"forbidden|deprecated|superseded|notrecommended|obsolete|prohibited|banned|^(?:yes|true|1|x)$"
)
_ALLOWED = re.compile(r"required|preferred|admitted|approved|allowed|^(?:no|false|0|)$")


def read_glossary(path: Path, reading: Reading) -> Glossary:
    read = _tbx if path.suffix.lower() in (".tbx", ".xml") else _table
    source_language = languages.base(reading.source_language or "en")
    if not (terms := [term for term in read(path, reading, source_language) if term.translation]):
        raise UserError(
            f"{path}: has no term with a translation. If its terms are not English, give --source_language."
        )
    return Glossary(terms)


def _tbx(path: Path, reading: Reading, source_language: str) -> Iterator[Term]:
    """The names of TBX 2 and of TBX 3 are both read."""
    for entry in xml_units.elements(path, reading, ("martif", "tbx"), ("termEntry", "conceptEntry")):
        terms = [
            (languages.normalised(section.get(XML_LANG)), *_term(holder))
            for section in (*entry.all("langSet"), *entry.all("langSec"))
            for holder in (*section.all("tig"), *section.all("ntig"), *section.all("termSec"))
        ]
        sources = [text for language, text, _ in terms if languages.base(language) == source_language]
        for language, text, forbidden in terms:
            if languages.base(language) != source_language:
                yield from (
                    Term(source, text, language, forbidden)
                    for source in sources or [""]
                    if source or forbidden
                )


def _term(holder: Element) -> tuple[str, bool]:
    statuses = [
        note.text for note in holder.below("termNote") if re.search("status|authoriz", note.get("type"), re.I)
    ]
    statuses += [note.text for name in ("administrativeStatus", "usageStatus") for note in holder.below(name)]
    text = " ".join(term.text for term in holder.below("term"))
    return " ".join(text.split()), any(_FORBIDDEN.search(status.lower()) for status in statuses)


def _table(path: Path, reading: Reading, source_language: str) -> Iterator[Term]:
    """A table has `source` and `translation`, or a column for each language."""
    from corpora import tables

    plain = Reading(reading.encoding)
    try:
        first, table = source_language, tables.read_table(path, [source_language], plain)
    except UserError:
        first, table = "source", tables.read_table(path, ["source"], plain)
    names = {str(name).strip(): tables.table.canonical(name) for name in table.frame.columns}
    columns = {
        own: languages.normalised(name)
        for name, own in names.items()
        if own != first and languages.is_code(languages.normalised(name))
    }
    columns = {own: "" for own in ("translation", "target") if table.has(own)} or columns
    statuses = (a or b for a, b in zip(table.names("forbidden"), table.names("status"), strict=True))
    texts = {own: table.names(own) for own in columns}
    for row, (source, language, status) in enumerate(
        zip(table.names(first), table.names("language"), statuses, strict=True)
    ):
        forbidden = bool(_FORBIDDEN.search(status.lower()))
        if not forbidden and not _ALLOWED.search(status.lower()):
            raise UserError(f"{table.place(row)}: the status is {status!r}. Write required or forbidden.")
        if source or forbidden:
            for own, code in columns.items():
                yield Term(source, texts[own][row], code or languages.normalised(language), forbidden)
