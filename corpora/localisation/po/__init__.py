"""gettext's PO files, with contexts and plurals."""

import codecs
import functools
import gettext
import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from configs.limits import MAX_DOCUMENT_BYTES
from configs.reading import Reading
from corpora import languages
from corpora.files import check_size, decoded
from corpora.localisation.documents import Document, Edit
from corpora.localisation.format import Format
from corpora.localisation.po import syntax
from corpora.localisation.po.syntax import Entry
from corpora.segments import Details, Plural, Segment, checked

_MARK = "# postedit: "
_CHARSET = re.compile(rb"Content-Type:[^\\]*?charset=(?!CHARSET|utf-?16)([\w.-]+)", re.IGNORECASE)


class _Header(NamedTuple):
    source_language: str
    language: str
    # The counts that each form is for, and whether the file says so itself.
    counts: dict[int, list[int]]
    has_formula: bool


def segments(path: Path, reading: Reading) -> Iterator[Segment]:
    check_size(reading.file_for(path), MAX_DOCUMENT_BYTES)
    return parse(reading.file_for(path).read_bytes(), str(path), reading)


def parse(data: bytes, name: str, reading: Reading) -> Iterator[Segment]:
    """A segment's id is `msgid`, after any `msgctxt|` and before the `[N]` of a plural form."""
    encoding = _encoding(data, reading)
    messages = _messages(decoded(data, name, encoding), name, encoding, reading)
    return (segment for _, own in messages for segment in own)


def _encoding(data: bytes, reading: Reading) -> str:
    """The header names the encoding. `--encoding` is for a file that names a wrong one, or none."""
    header = re.search(rb'msgid ""\s+msgstr((?:\s*"[^\r\n]*")+)', data[:100_000])
    if not header or reading.overrides_declarations or data.startswith(codecs.BOM_UTF8):
        return reading.encoding
    declared = _CHARSET.search(re.sub(rb'"\s*"', b"", header[1]))
    return declared[1].decode() if declared else reading.encoding


def _messages(text: str, name: str, encoding: str, reading: Reading) -> Iterator[tuple[Entry, list[Segment]]]:
    if not text.strip("\ufeff \t\r\n"):
        raise UserError(f"{name}: is empty. Give a catalogue with entries.")
    header = _header("", name, reading)
    for entry in syntax.entries(text, name, encoding):
        if not entry.get("msgid") and "msgctxt" not in entry.fields:
            header = _header(entry.get("msgstr"), name, reading)
        else:
            yield entry, [checked(segment, f"{name}, line {entry.line}") for segment in _forms(entry, header)]


def _header(text: str, name: str, reading: Reading) -> _Header:
    def field(key: str) -> str:
        return found[1] if (found := re.search(rf"(?m)^{key}: *(\S+)", text)) else ""

    # Programs load a catalogue by its folder, whatever its header says.
    folder = re.search(r"([^/\\]+)[/\\]LC_MESSAGES[/\\]", name)
    language = reading.target_language or (folder[1] if folder else field("Language"))
    formula = re.search(r"plural=([^;\n]+)", text)
    counts = _plural_counts(formula[1]) if formula else None
    codes = map(languages.normalised, (reading.source_language or field("X-Source-Language"), language))
    return _Header(next(codes), next(codes), counts or _plural_counts("n != 1") or {}, bool(counts))


@functools.lru_cache(256)
def _plural_counts(formula: str) -> dict[int, list[int]] | None:
    try:
        forms = list(map(gettext.c2py(formula), languages.COUNTS))
    except (ValueError, ZeroDivisionError, SyntaxError):
        return None
    return {form: [count for count in languages.COUNTS if forms[count] == form] for form in set(forms)}


@functools.lru_cache(256)
def _declared(flags: tuple[str, ...]) -> tuple[int, frozenset[str]]:
    """Returns an entry's length limit and its formats."""
    limits = [int(flag[11:]) for flag in flags if re.fullmatch("max-length:[0-9]{1,6}", flag)]
    formats = (flag.removesuffix("-format") for flag in flags if flag.endswith("-format"))
    return min(limits, default=0), frozenset(["gettext", *formats])


def _forms(entry: Entry, header: _Header) -> Iterator[Segment]:
    flags, forms, singular, context = entry.flags, entry.forms, entry.get("msgid"), entry.get("msgctxt")
    key = f"{context}|{singular}" if "msgctxt" in entry.fields else singular
    notes = [comment[0][2:].strip() for comment in entry.comments if comment[0].startswith("#.")]
    max_length, formats = _declared(tuple(flags))
    details = Details(
        line=entry.places.get("msgstr", [0])[0],
        source_language=header.source_language,
        language=header.language,
        note=" ".join(notes),
        context=context,
        max_length=max_length,
        formats=formats,
        fuzzy="fuzzy" in flags,
    )
    if "msgid_plural" not in entry.fields:
        yield Segment(key, singular, forms[0], draft=details.fuzzy, details=details)
        return
    general = entry.get("msgid_plural")
    # gettext takes an entry for translated once its first form is, and shows the others even if they are
    # empty.
    absent = [form for form in sorted(header.counts) if form >= len(forms) or not forms[form]]
    missing = tuple(map(str, absent)) if any(forms) and header.has_formula else ()
    for form, translation in enumerate(forms):
        counts = header.counts.get(form, [])
        plural = Plural(
            str(form), len(counts) <= 1, general, singular, missing=missing if translation else ()
        )
        missing = () if translation else missing
        own = details._replace(line=entry.places[f"msgstr[{form}]"][0], plural=plural)
        source = singular if 1 in counts and len(forms) > 1 else general
        yield Segment(f"{key}[{form}]", source, translation, draft=details.fuzzy, details=own)


def _read(path: Path, reading: Reading) -> tuple[Document, Iterator[tuple[Entry, list[Segment]]]]:
    document = Document(path, reading, _encoding(reading.file_for(path).read_bytes(), reading))
    return document, _messages(document.text, str(path), document.encoding, reading)


def with_notes(path: Path, reading: Reading, note_for: Callable[[Segment], str]) -> Iterator[bytes]:
    document, messages = _read(path, reading)
    edits: list[Edit] = []
    for entry, own in messages:
        edits += [(*comment.span(), "") for comment in entry.comments if comment[0].startswith(_MARK)]
        for segment in own:
            label = f"msgstr[{segment.details.plural.form}]: " if segment.details.plural else ""
            edits.append((entry.start, entry.start, f"{_MARK}{label}{note_for(segment)}{document.line_end}"))
    yield document.edited(edits)


def with_translations(path: Path, reading: Reading, new: Mapping[int, str]) -> bytes:
    """An entry is no longer fuzzy once all of its forms have been corrected."""
    document, messages = _read(path, reading)
    edits: list[Edit] = []
    numbers = itertools.count()
    for entry, _ in messages:
        texts = {keyword: new.get(next(numbers)) for keyword in entry.fields if keyword.startswith("msgstr")}
        for keyword, text in texts.items():
            if text is not None:
                _, start, end = entry.places[keyword]
                edits.append((start, end, syntax.spelled(text, document.line_end)))
        if None not in texts.values() and "fuzzy" in entry.flags:
            edits += [(*comment.span(), _settled(comment[0])) for comment in entry.comments]
    return document.edited(edits)


def _settled(comment: str) -> str:
    """Takes out the fuzzy flag, and the earlier source that came with it."""
    if comment.startswith("#|"):
        return ""
    if not comment.startswith("#,"):
        return comment
    rest = re.sub(r", *fuzzy\b", "", comment)
    return rest if rest.strip() != "#" else ""


FORMAT = Format("PO", (".po",), segments, with_translations, with_notes)
