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
    |(?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*[0-9]{1,3}\s*\])?|domain)[ ]*
    |(?P<comment>\#[^\r\n]*(?:\r\n?|\n)?)
    |(?P<space>[ \t\r\n\f\v]+|\\\r?\n|\A\ufeff)|(?P<blank>[\s\ufeff]+)|(?P<other>.)
    """,
    re.VERBOSE | re.DOTALL,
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
    # For each keyword: its line, and where its strings start and end.
    places: dict[str, tuple[int, int, int]] = dataclasses.field(default_factory=dict)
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
    entry, keyword, keyword_line = Entry(), "", 0
    strings: list[re.Match[str]] = []
    for kind, token, line in _tokens(text, name):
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
                yield entry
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
        yield entry
    elif keyword and keyword != "domain":
        raise UserError(f"{name}, line {entry.line}: the file ends within this entry. Add its msgstr.")


def _add_field(entry: Entry, keyword: str, line: int, strings: list[re.Match[str]], encoding: str) -> None:
    text = strings[0]["string"]
    if len(strings) > 1 or "\\" in text:
        text = "".join(_unescaped(token["string"], encoding) for token in strings)
    entry.fields[keyword] = text
    entry.places[keyword] = (line, strings[0].start(), strings[-1].end("string") + 1)
    if keyword.startswith("msgstr"):
        entry.forms.append(text)


def _add_comment(entry: Entry, comment: re.Match[str], line: int) -> None:
    entry.comments.append(comment)
    if entry.line:
        entry.faults.append((line, "a comment stands within the entry"))
    if entry.start < 0 and comment[0].startswith(("#.", "#:", "#,", "#|", "#!")):
        entry.start = comment.start()
    if comment[0].startswith(FLAG_MARKS):
        entry.flags += tuple(comment[0][2:].replace(",", " ").split())


def _tokens(text: str, name: str) -> Iterator[tuple[str, re.Match[str], int]]:
    line = 1
    for token in _TOKEN.finditer(text):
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
