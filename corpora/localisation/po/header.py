"""What a PO file says of itself: its encoding, its languages and its plural forms."""

import codecs
import contextlib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from configs.limits import MAX_DOCUMENT_BYTES
from configs.reading import Reading
from corpora import languages
from corpora.files import check_size
from corpora.localisation.apps import tags
from corpora.localisation.documents import Document
from corpora.localisation.plural_formulas import Counts, counts_of

_CHARSET = re.compile(rb"Content-Type:[^\\]*?charset=(?!CHARSET|utf-?16)([\w.-]+)", re.IGNORECASE)
_WITHOUT_FORMULA = counts_of("n != 1") or {}
_SAMPLE_CHARACTERS = 20_000


class Header(NamedTuple):
    source_language: str
    language: str
    counts: Counts
    # How many forms each plural has. It is 0 where the file does not say.
    forms: int
    # Why msgfmt refuses its Plural-Forms, if it does.
    fault: str
    line: int

    @property
    def lacks_formula(self) -> bool:
        return bool(self.line) and not self.forms and not self.fault


def encoding_of(data: bytes, reading: Reading) -> str:
    """The header names the encoding. `--encoding` is for a file that names a wrong one, or none."""
    header = re.search(rb'msgid ""\s+msgstr((?:\s*"[^\r\n]*")+)', data[:100_000])
    if not header or reading.overrides_declarations or data.startswith(codecs.BOM_UTF8):
        return reading.encoding
    declared = _CHARSET.search(re.sub(rb'"\s*"', b"", header[1]))
    return declared[1].decode() if declared else reading.encoding


def parse(text: str, line: int, name: str, reading: Reading) -> Header:
    """`line` is 0 for a file that has no header."""

    def field(key: str) -> str:
        return found[1] if (found := re.search(rf"(?m)^{key}: *(\S+)", text)) else ""

    language = _language(name, field("Language")) or reading.target_language
    source_language = reading.source_language or field("X-Source-Language")
    counts, forms, fault = _plural_forms(text)
    return Header(
        languages.normalised(source_language), languages.normalised(language), counts, forms, fault, line
    )


def _language(name: str, declared: str) -> str:
    """Programs load a catalogue by its path, whatever a header that was copied from another one says."""
    if folder := re.search(r"([^/\\]+)[/\\]LC_MESSAGES[/\\]", name):
        return folder[1]
    path = Path(name).absolute()
    is_named = path.parent.name == "po" and tags.is_sure(path.stem)
    return path.stem if is_named and languages.base(path.stem) != languages.base(declared) else declared


def _plural_forms(text: str) -> tuple[Counts, int, str]:
    number, formula = re.search(r"nplurals=\s*([0-9]*)", text), re.search(r"plural=([^;\n]*)", text)
    if not number or not formula:
        return _WITHOUT_FORMULA, 0, ""
    if not 0 < len(number[1]) < 3:
        return _WITHOUT_FORMULA, 0, "nplurals is no number of forms"
    if not (counts := counts_of(formula[1])):
        return _WITHOUT_FORMULA, 0, f"{formula[1].strip()!r} is no formula"
    forms = int(number[1])
    if stray := [form for form in counts if not 0 <= form < forms]:
        return counts, max(counts) + 1, f"its formula gives form {stray[0]}, but nplurals is {forms}"
    return counts, forms, ""


def language_of(sources: Iterable[str]) -> str:
    """Returns the language that a catalogue's sources are surely in, if any."""
    import pycld2

    words = re.findall(r"[^\W\d_]+", " ".join(sources)[:_SAMPLE_CHARACTERS])
    with contextlib.suppress(pycld2.error):
        is_sure, _, found = pycld2.detect(" ".join(words), isPlainText=True)
        if is_sure and languages.is_code(found[0][1]):
            return languages.base(found[0][1])
    return ""


def opened(path: Path, reading: Reading) -> Document:
    check_size(reading.file_for(path), MAX_DOCUMENT_BYTES)
    return Document(path, reading, encoding_of(reading.file_for(path).read_bytes(), reading))
