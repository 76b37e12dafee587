"""Reads a glossary from TBX or from a table."""

import contextlib
import functools
import logging
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from configs.errors import UserError
from configs.reading import Reading
from corpora import languages, tables
from corpora.checks.termbase import Glossary, Term
from corpora.localisation import xml_units
from corpora.localisation.xml_units import XML_LANG, Element
from corpora.tables.table import Table, canonical

_FORBIDDEN = re.compile(
    r"forbidden|deprecated|superseded|notrecommended|obsolete|prohibited|banned|^(?:yes|true|1|x)$"
)
_ALLOWED = re.compile(r"required|preferred|admitted|approved|allowed|^(?:no|false|0|)$")
_BESIDE_THE_TERMS = re.compile("status|forbidden|note|comment|descri|defin|context|example|speech|^pos$")
_log = logging.getLogger("postedit")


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
            (_code(section.get(XML_LANG), f"{path}, line {section.line}"), *_term(holder))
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
    table, first = _with_sources(path, Reading(reading.encoding), source_language)
    columns = {name: "" for name in ("translation", "target") if table.has(name)} or _languages(table, first)
    statuses = (a or b for a, b in zip(table.names("forbidden"), table.names("status"), strict=True))
    texts = {name: table.names(name) for name in columns}
    rows = zip(table.names(first), table.names("language"), statuses, strict=True)
    for row, (source, language, status) in enumerate(rows):
        forbidden = bool(_FORBIDDEN.search(status.lower()))
        if not forbidden and not _ALLOWED.search(status.lower()):
            raise UserError(f"{table.place(row)}: the status is {status!r}. Write required or forbidden.")
        if source or forbidden:
            for name, code in columns.items():
                yield Term(source, texts[name][row], code or _code(language, table.place(row)), forbidden)


def _with_sources(path: Path, reading: Reading, source_language: str) -> tuple[Table, str]:
    """Returns the table, and the name of its column of sources."""
    for name in (source_language, canonical(languages.name_of(source_language))):
        with contextlib.suppress(UserError):
            return tables.read_table(path, [name], reading), name
    return tables.read_table(path, ["source"], reading), "source"


def _languages(table: Table, first: str) -> dict[str, str]:
    """Maps the other columns that are named after a language to its code. `id` and `no` may hold numbers."""
    columns = {}
    for heading in map(str, table.frame.columns):
        name = canonical(heading)
        is_numbered = all(re.search(r"\d", cell) for cell in table.names(name))
        if not name or name == first or is_numbered or _BESIDE_THE_TERMS.search(name):
            continue
        if code := _code_or_nothing(heading):
            columns[name] = code
        else:
            _log.warning("%s: the column %r names no language, and is passed over.", table.name, heading)
    return columns


def _code(name: str, place: str) -> str:
    if name.strip() and not _code_or_nothing(name):
        raise UserError(f"{place}: {name!r} is no language that postedit knows. Write its code, such as de.")
    return _code_or_nothing(name)


def _code_or_nothing(name: str) -> str:
    """A language is given by its code, by its English name or by its own."""
    code = languages.normalised(name)
    return code if not code or languages.is_code(code) else _codes_by_name().get(_words(name), "")


@functools.cache
def _codes_by_name() -> dict[frozenset[str], str]:
    """Has "Portuguese (Brazil)", "Brazilian Portuguese" and "português (Brasil)", in any order of words."""
    import babel
    import babel.localedata

    english, codes = babel.Locale("en"), {}
    for identifier in sorted(babel.localedata.locale_identifiers(), key=len, reverse=True):
        locale = babel.Locale.parse(identifier, resolve_likely_subtags=False)
        for name in (locale.get_display_name(english), locale.get_display_name()):
            codes[_words(name or "")] = languages.normalised(identifier)
    return codes | {_words(name): languages.normalised(code) for code, name in english.languages.items()}


def _words(name: str) -> frozenset[str]:
    return frozenset(re.split(r"[\s(),]+", unicodedata.normalize("NFC", name).casefold())) - {""}
