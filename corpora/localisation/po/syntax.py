"""Parses gettext's PO syntax, and keeps where each entry and comment lies in the text."""

import dataclasses
import functools
import re
from collections.abc import Iterator

from configs.errors import UserError

FLAG_MARKS = ("#,", "#!", "#=")
# A string or a keyword takes the space after it along, which halves the number of tokens.
_TOKEN = re.compile(
    r"""
    "(?P<string>(?:[^"\\\r\n]++|\\\r\n|\\.)*+)"[ \t\r\n]*
    |(?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:[ \t]*\[[ \t]*[0-9]{1,3}[ \t]*\])?|domain)[ ]*
    |(?P<comment>\#[^\r\n]*(?:\r\n?|\n)?)
    |(?P<space>[ \t\r\n\f\v]+|\\\r?\n|\A\ufeff)|(?P<blank>[\s\ufeff]+)|(?P<other>.)
    """,
    re.VERBOSE | re.DOTALL,
)
_COMMENT = re.compile(r"#[^\r\n]*(?:\r\n?|\n)?")
_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_PLAIN_STRING = r'"(?:[^"\\\r\n]++|\\[nt"\\])*+"'
_PLAIN_STRINGS = rf"{_PLAIN_STRING}(?:\r?\n{_PLAIN_STRING})*+"
# Nine entries in ten are no plural, and are spelled as gettext writes them. Those are read in one step.
_PLAIN_ENTRY = re.compile(
    r"[\r\n]*+(?P<comments>(?:#(?!~)[^\r\n]*+\r?\n)*+)"
    rf"(?:msgctxt (?P<msgctxt>{_PLAIN_STRINGS})\r?\n)?"
    rf"msgid (?P<msgid>{_PLAIN_STRINGS})\r?\nmsgstr (?P<msgstr>{_PLAIN_STRINGS})(?=[\r\n]++(?:#|msg[ci]|\Z))"
)
_ESCAPE = re.compile(r"((?:\\[0-3][0-7]{2}|\\[0-7]{1,2}|\\x[0-9A-Fa-f]{1,2})+)|\\(\r\n|.)", re.DOTALL)
_UNKNOWN_ESCAPE = re.compile(r'(?:[^\\]++|\\[ntrabfv"\\0-7\r\n]|\\x[0-9A-Fa-f])*+(\\.)')
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", '"': '"', "\\": "\\"}
_ESCAPES = {sign: f"\\{letter}" for letter, sign in _ESCAPED.items()}
_ESCAPED |= {"\n": "", "\r\n": ""}


@dataclasses.dataclass(slots=True)
class Entry:
    line: int = 0
    start: int = -1  # the offset of its first comment or keyword that is no translator's comment
    comments: list[re.Match[str]] = dataclasses.field(default_factory=list)
    flags: tuple[str, ...] = ()
    fields: dict[str, str] = dataclasses.field(default_factory=dict)
    # The text of each `msgstr`.
    forms: list[str] = dataclasses.field(default_factory=list)
    # For each `msgstr`: its line, and where its strings start and end.
    places: list[tuple[int, int, int]] = dataclasses.field(default_factory=list)
    # What msgfmt refuses in its spelling, though it can be read: a line and a message each.
    faults: list[tuple[int, str]] = dataclasses.field(default_factory=list)

    @property
    def key(self) -> str:
        """It is empty for the header."""
        fields = self.fields
        return f"{fields['msgctxt']}|{fields['msgid']}" if "msgctxt" in fields else fields["msgid"]

    @property
    def is_plural(self) -> bool:
        return "msgid_plural" in self.fields

    def get(self, keyword: str) -> str:
        return self.fields.get(keyword, "")


def entries(text: str, name: str, encoding: str) -> Iterator[Entry]:
    """Yields all but the obsolete entries."""
    done, line = 0, 1
    while True:
        if plain := _PLAIN_ENTRY.match(text, done):
            entry, end = _plain_entry(plain, line, encoding), plain.end()
        elif found := _any_entry(text, done, line, name, encoding):
            entry, end = found
        else:
            return
        yield entry
        done, line = end, line + text.count("\n", done, end)


def _plain_entry(found: re.Match[str], line: int, encoding: str) -> Entry:
    text, (first, start), (left, right) = found.string, found.span("comments"), found.span("msgstr")
    entry = Entry()
    for comment in _COMMENT.finditer(text, first, start) if start > first else ():
        _add_comment(entry, comment, line)
    entry.line = line + text.count("\n", found.start(), start)
    entry.start = start if entry.start < 0 else entry.start
    for keyword in ("msgctxt", "msgid", "msgstr"):
        if spelled := found[keyword]:
            is_simple = "\\" not in spelled and "\n" not in spelled
            entry.fields[keyword] = (
                spelled[1:-1] if is_simple else _joined(_STRING.findall(spelled), encoding)
            )
    entry.forms.append(entry.fields["msgstr"])
    entry.places.append((entry.line + text.count("\n", start, left), left, right))
    return entry


def _any_entry(text: str, start: int, first_line: int, name: str, encoding: str) -> tuple[Entry, int] | None:
    """Returns the next entry, if there is one, and where it ends."""
    entry, keyword, keyword_line = Entry(), "", 0
    strings: list[re.Match[str]] = []
    for kind, token, line in _tokens(text, start, first_line, name):
        if kind == "string":
            if not keyword:
                raise UserError(f"{name}, line {line}: a string follows no msgid or msgstr. Mend the entry.")
            strings.append(token)
            if "\\" in token[0] and (unknown := _UNKNOWN_ESCAPE.match(token[0])):
                entry.faults.append((line, f"{unknown[1]} is no escape; write two backslashes for one"))
            continue
        if kind == "blank":
            entry.faults.append((line, f"U+{ord(token[0][0]):04X} stands outside the quotation marks"))
            continue
        if keyword and not strings:
            raise UserError(f"{name}, line {line}: {keyword} has no string. Mend the entry.")
        spelling = token[kind]
        ends_entry = keyword == "domain" or (
            keyword.startswith("msgstr") and not spelling.startswith("msgstr")
        )
        if keyword and (ends_entry or kind == "keyword"):
            _add_field(entry, keyword, keyword_line, strings, encoding)
            strings = []
        if ends_entry:
            if keyword != "domain":
                return entry, token.start()
            entry, keyword = Entry(), ""
        if kind == "keyword":
            allowed, keyword, keyword_line = _may_follow(keyword), "".join(spelling.split()), line
            if keyword not in allowed:
                problem = f"found {keyword} where {' or '.join(allowed)} belongs"
                raise UserError(f"{name}, line {line}: {problem}. Mend the entry.")
            entry.line = entry.line or line
            entry.start = token.start() if entry.start < 0 else entry.start
        elif spelling.startswith("#~") and not keyword:
            entry = Entry()
        else:
            _add_comment(entry, token, line)
    if keyword.startswith("msgstr") and strings:
        _add_field(entry, keyword, keyword_line, strings, encoding)
        return entry, len(text)
    if keyword and keyword != "domain":
        raise UserError(f"{name}, line {entry.line}: the file ends within this entry. Add its msgstr.")
    return None


def _add_field(entry: Entry, keyword: str, line: int, strings: list[re.Match[str]], encoding: str) -> None:
    entry.fields[keyword] = _joined([token["string"] for token in strings], encoding)
    if keyword.startswith("msgstr"):
        entry.forms.append(entry.fields[keyword])
        entry.places.append((line, strings[0].start(), strings[-1].end("string") + 1))


def _joined(strings: list[str], encoding: str) -> str:
    return "".join([_unescaped(string, encoding) for string in strings])


def _add_comment(entry: Entry, comment: re.Match[str], line: int) -> None:
    entry.comments.append(comment)
    if entry.line:
        entry.faults.append((line, "a comment stands within the entry"))
    if entry.start < 0 and comment[0].startswith(("#.", "#:", "#,", "#|", "#!")):
        entry.start = comment.start()
    if comment[0].startswith(FLAG_MARKS):
        entry.flags += tuple(comment[0][2:].replace(",", " ").split())


def _tokens(text: str, start: int, line: int, name: str) -> Iterator[tuple[str, re.Match[str], int]]:
    for token in _TOKEN.finditer(text, start):
        if (kind := token.lastgroup) == "other":
            is_wide = "\0" in text[:4]
            mend = "Name its encoding with --encoding." if is_wide else "Mend it; msgfmt names the fault."
            raise UserError(f"{name}, line {line}: not PO syntax: {text[token.start() :][:30]!r}. {mend}")
        if kind and kind != "space":
            yield kind, token, line
        line += token[0].count("\n")


@functools.cache
def _may_follow(keyword: str) -> tuple[str, ...]:
    if keyword.startswith("msgstr["):
        return (f"msgstr[{int(keyword[7:-1]) + 1}]",)
    return {
        "": ("msgid", "msgctxt", "domain"),
        "msgctxt": ("msgid",),
        "msgid": ("msgstr", "msgid_plural"),
        "msgid_plural": ("msgstr[0]",),
        "msgstr": ("msgid",),
    }[keyword]


def spelled(text: str, line_end: str) -> str:
    """Returns the strings of one field. As gettext does, it starts a new line after each line break."""
    escaped = "".join(_ESCAPES.get(sign, sign) for sign in text)
    lines = re.findall(r"(?:[^\\]|\\[^n])*(?:\\n|\Z)", escaped, re.DOTALL)[:-1] or [""]
    return line_end.join(f'"{line}"' for line in ([""] if len(lines) > 1 else []) + lines)


def _unescaped(string: str, encoding: str) -> str:
    def replace(escape: re.Match[str]) -> str:
        if escape[2]:
            return _ESCAPED.get(escape[2], escape[0])
        numbers = (
            int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in escape[1].split("\\")[1:]
        )
        return bytes(numbers).decode(encoding, errors="replace")

    return _ESCAPE.sub(replace, string) if "\\" in string else string
