"""gettext's PO files, with contexts and plurals."""

import collections
import contextlib
import gettext
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from configs.limits import MAX_DOCUMENT_BYTES
from configs.reading import Reading
from corpora.files import check_size, decoded
from corpora.localisation import po_syntax
from corpora.localisation.po_syntax import Entry
from corpora.tagging.segments import Segment, checked

_MARK = "# postedit: "
_CHARSET = re.compile(
    rb'^(?:msgstr *)?"[^\r\n]*?Content-Type:[^\r\n]*?charset=(?!CHARSET|utf-?16)([\w.-]+)', re.M | re.I
)


def segments(path: Path, reading: Reading) -> Iterator[Segment]:
    check_size(path, MAX_DOCUMENT_BYTES)
    return parse(path.read_bytes(), str(path), reading)


def parse(data: bytes, name: str, reading: Reading) -> Iterator[Segment]:
    """A segment's id is `msgid`, after any `msgctxt|` and before the `[N]` of a plural form."""
    encoding = _encoding(data, reading)
    return (segment for _, own in _messages(decoded(data, name, encoding), name, encoding) for segment in own)


def _encoding(data: bytes, reading: Reading) -> str:
    """The header names the encoding. `--encoding` is for a file that names a wrong one, or none."""
    header = re.search(rb'msgid ""\s+(msgstr(?:\s*"[^\r\n]*")+)', data[:100_000])
    declared = header and reading.encoding == "utf-8" and _CHARSET.search(header[1])
    return declared[1].decode() if declared and not data.startswith(b"\xef\xbb\xbf") else reading.encoding


def _messages(text: str, name: str, encoding: str) -> Iterator[tuple[Entry, list[Segment]]]:
    counts = _plural_counts("")
    for entry in po_syntax.entries(text, name, encoding):
        if not entry.get("msgid") and "msgctxt" not in entry.fields:
            counts = _plural_counts(entry.get("msgstr"))
            continue
        key = "|".join(entry.get(keyword) for keyword in ("msgctxt", "msgid") if keyword in entry.fields)
        own = []
        for form, translation in enumerate(entry.forms):
            segment = Segment(key, entry.get("msgid"), translation, draft=entry.fuzzy)
            if "msgid_plural" in entry.fields:
                singular = 1 in counts[form] and len(entry.forms) > 1
                source = entry.get("msgid" if singular else "msgid_plural")
                segment = Segment(
                    f"{key}[{form}]",
                    source,
                    translation,
                    draft=entry.fuzzy,
                    fixed_count=0 < len(counts[form]) <= 2,
                )
            own.append(checked(segment, f"{name}, line {entry.line}"))
        yield entry, own


def _plural_counts(header: str) -> dict[int, list[int]]:
    """Returns the counts that each form is for. A header with no sound formula gets that of English."""
    forms = [int(count != 1) for count in range(200)]
    if formula := re.search(r"plural=([^;\n]+)", header):
        with contextlib.suppress(ValueError, ZeroDivisionError, SyntaxError):
            forms = list(map(gettext.c2py(formula[1]), range(200)))
    counts = collections.defaultdict(list)
    for count, form in enumerate(forms):
        counts[form].append(count)
    return counts


def with_notes(path: Path, reading: Reading, note_for: Callable[[Segment], str]) -> Iterator[bytes]:
    data = path.read_bytes()
    encoding = _encoding(data, reading)
    text, parts, done = decoded(data, str(path), encoding), [], 0
    line_end = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
    for entry, own in _messages(text, str(path), encoding):
        labels = [f"msgstr[{form}]: " * ("msgid_plural" in entry.fields) for form in range(len(own))]
        notes = "".join(
            f"{_MARK}{label}{note_for(s)}{line_end}" for label, s in zip(labels, own, strict=True)
        )
        edits = [(*comment.span(), "") for comment in entry.comments if comment[0].startswith(_MARK)]
        for start, end, new in sorted([*edits, (entry.start, entry.start, notes)]):
            parts += [text[done:start], new]
            done = end
    yield "".join([*parts, text[done:]]).encode(encoding, errors="replace")
