"""What `msgfmt -c` refuses in a file that can be read. Rules judge the texts themselves."""

import itertools
import re
from collections.abc import Iterator

from configs.errors import UserError
from corpora import languages
from corpora.localisation.documents import Document
from corpora.localisation.po import syntax
from corpora.localisation.po.header import Header
from corpora.localisation.po.messages import Message
from corpora.localisation.po.syntax import Entry
from corpora.segments import Flaw

_STRINGS = r'(?:\s*+"(?:[^"\\\r\n]++|\\[ntrabfv"\\0-7x])*+")++\s*+'
_EARLIER = re.compile(rf"\s*+(?:(?:msgctxt{_STRINGS})?msgid{_STRINGS}(?:msgid_plural{_STRINGS})?)?")
_OBSOLETE = re.compile(r"(?m)(?:^#~[^\n]*\n?)+")
_HEADER_FIELD = re.compile(r"(?m)^Content-Type: text/plain; charset=")
_STOPS = "which stops msgfmt"
# Asking CLDR would load its data for the language of every file.
_WITH_A_FORM_FOR_FEW = "ar be br bs cs cy dsb ga gd hr hsb lt mt pl ro ru sk sl sr uk"


class Inspection:
    """Is shown each message in turn, and then the end of the file."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._lines: dict[tuple[str | None, str], int] = {}
        self._formula_missed = False
        self._with_surplus: list[Message] = []
        self._header_of_plurals: Header | None = None
        self._has_earlier_sources = "#|" in document.text

    def of_message(self, message: Message) -> Iterator[Flaw]:
        entry, segments, header = message
        name = segments[0].id if segments else ""
        for line, fault in entry.faults + self._of_entry(entry):
            yield Flaw(line, name, "file", f"{fault}, {_STOPS}")
        if not header.line and _HEADER_FIELD.search(f"{entry.get('msgid')}\n{entry.forms[0]}"):
            yield Flaw(entry.line, name, "file", f'is the header, but its msgid is not "", {_STOPS}')
        if header.fault and entry.line == header.line:
            yield Flaw(entry.line, "", "file", f"Plural-Forms is broken: {header.fault}")
        if entry.is_plural:
            self._header_of_plurals = header
        if not entry.forms[0] or "fuzzy" in entry.flags:
            return
        # The rules take a text of white space alone for none.
        for segment in segments:
            if segment.translation.isspace() and differing_ends(segment.source, segment.translation):
                yield Flaw(segment.details.line, segment.id, "file", f"is only white space, {_STOPS}")
        if entry.is_plural and segments:
            yield from self._of_plural(message)

    def _of_plural(self, message: Message) -> Iterator[Flaw]:
        entry, segments, header = message
        if header.lacks_formula and not self._formula_missed:
            self._formula_missed = True
            yield Flaw(header.line, "", "file", "the header has no Plural-Forms, which its plurals need")
        if 0 < header.forms < len(entry.forms):
            self._with_surplus.append(message)
        if ends := differing_ends(entry.get("msgid"), entry.get("msgid_plural")):
            text = f"only one of msgid and msgid_plural {ends} with a line break, {_STOPS}"
            yield Flaw(entry.line, segments[0].id, "file", text)

    def of_the_rest(self) -> Iterator[Flaw]:
        document = self._document
        if self._with_surplus:
            entry, _, header = self._with_surplus[0]
            text = f"nplurals is {header.forms}, but plurals such as {entry.key[:40]!r} have more forms"
            yield Flaw(header.line, "", "file", text)
        if self._header_of_plurals:
            yield from _too_few_forms(self._header_of_plurals)
        if document.text.startswith("\ufeff"):
            yield Flaw(1, "", "file", f"starts with a byte-order mark, {_STOPS}", sure=False)
        if "#~" in document.text:
            yield from self._of_obsolete_entries()

    def _of_obsolete_entries(self) -> Iterator[Flaw]:
        """msgfmt parses them too."""
        document = self._document
        for block in _OBSOLETE.finditer(document.text):
            line = document.line(block.start())
            try:
                entries = list(syntax.entries(_revived(block[0]), "", document.encoding))
            except UserError:
                yield Flaw(line, "", "file", f"this obsolete entry is not PO syntax, {_STOPS}")
                continue
            for entry in entries:
                faults = [fault for _, fault in entry.faults]
                if first := self._lines.get(_identity(entry)):
                    faults.append(f"this obsolete entry is also defined at line {first}")
                self._lines.setdefault(_identity(entry), line + entry.line - 1)
                yield from (Flaw(line + entry.line - 1, "", "file", f"{own}, {_STOPS}") for own in faults)

    def _of_entry(self, entry: Entry) -> list[tuple[int, str]]:
        faults, identity = [], _identity(entry)
        if identity in self._lines:
            faults.append((entry.line, "is defined twice"))
        self._lines.setdefault(identity, entry.line)
        if "\x04" in "".join(entry.fields.values()):
            faults.append((entry.line, "holds U+0004"))
        if self._has_earlier_sources and not _is_earlier_source_sound(entry):
            faults.append((entry.line, "the earlier source, after #|, is broken or is not the last comment"))
        return faults


def _too_few_forms(header: Header) -> Iterator[Flaw]:
    """Finds English's formula in a language such as Russian."""
    if 0 < header.forms < 3 and languages.base(header.language) in _WITH_A_FORM_FOR_FEW.split():
        needed = languages.plural_counts(header.language)
        text = f"nplurals is {header.forms}, but {header.language} has {len(needed)} forms for whole numbers"
        yield Flaw(header.line, "", "file", text, sure=False)


def _is_earlier_source_sound(entry: Entry) -> bool:
    comments = (comment[0] for comment in entry.comments)
    from_it = "".join(itertools.dropwhile(lambda comment: not comment.startswith("#|"), comments))
    return bool(_EARLIER.fullmatch(re.sub(r"(?m)^#\|", "", from_it)))


def differing_ends(source: str, text: str) -> str:
    """Says at which end only one of two texts has a line break."""
    if source.startswith("\n") != text.startswith("\n"):
        return "starts"
    return "ends" if source.endswith("\n") != text.endswith("\n") else ""


def _identity(entry: Entry) -> tuple[str | None, str]:
    return entry.fields.get("msgctxt"), entry.fields["msgid"]


def _revived(block: str) -> str:
    return re.sub(r"(?m)^#~", "", block.replace("#~|", "#|"))
