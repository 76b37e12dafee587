"""Parses gettext's PO syntax, and keeps where each entry and comment lies in the text."""

import dataclasses
import functools
import re
from collections.abc import Iterator

from configs.errors import UserError

_TOKEN = re.compile(
    r"""(?P<space>[ \t\r\n\f\v]+|\\\r?\n|\A\ufeff)|(?P<blank>[\s\ufeff]+)
    |(?P<comment>\#[^\r\n]*(?:\r\n?|\n)?)|"(?P<string>(?:[^"\\\r\n]++|\\\r\n|\\.)*+)"
    |(?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*[0-9]{1,3}\s*\])?|domain)|(?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"((?:\\[0-3][0-7]{2}|\\[0-7]{1,2}|\\x[0-9A-Fa-f]{1,2})+)|\\(\r\n|.)", re.DOTALL)
_UNKNOWN_ESCAPE = re.compile(r'(?:[^\\]++|\\[ntrabfv"\\0-7\r\n]|\\x[0-9A-Fa-f])*+(\\.)')
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", '"': '"', "\\": "\\"}
_ESCAPES = {sign: f"\\{letter}" for letter, sign in _ESCAPED.items()}
_ESCAPED |= {"\n": "", "\r\n": ""}


@dataclasses.dataclass
class Entry:
    line: int = 0
    start: int = -1  # the offset of its first comment or keyword that is no translator's comment
    comments: list[re.Match[str]] = dataclasses.field(default_factory=list)
    fields: dict[str, list[str]] = dataclasses.field(default_factory=dict)
    # For each keyword: its line, and where its strings start and end.
    places: dict[str, list[int]] = dataclasses.field(default_factory=dict)
    # What msgfmt refuses in its spelling, though it can be read: a line and a message each.
    faults: list[tuple[int, str]] = dataclasses.field(default_factory=list)

    @functools.cached_property
    def key(self) -> str:
        """It is empty for the header."""
        return f"{self.get('msgctxt')}|{self.get('msgid')}" if "msgctxt" in self.fields else self.get("msgid")

    @property
    def is_plural(self) -> bool:
        return "msgid_plural" in self.fields

    def get(self, keyword: str) -> str:
        return "".join(self.fields.get(keyword, ()))

    @property
    def forms(self) -> list[str]:
        return [self.get(keyword) for keyword in self.fields if keyword.startswith("msgstr")]

    @property
    def flags(self) -> list[str]:
        lines = (comment[0][2:] for comment in self.comments if comment[0].startswith(("#,", "#!", "#=")))
        return [flag for line in lines for flag in re.split(r"[,\s]+", line) if flag]


def entries(text: str, name: str, encoding: str) -> Iterator[Entry]:
    """Yields all but the obsolete entries."""
    entry, keyword = Entry(), ""
    for token, line in _tokens(text, name):
        kind, spelling = token.lastgroup, token[0]
        if kind == "blank":
            entry.faults.append((line, f"U+{ord(spelling[0]):04X} stands outside the quotation marks"))
            continue
        if kind == "string":
            if not keyword:
                raise UserError(f"{name}, line {line}: a string follows no msgid or msgstr. Mend the entry.")
            if not entry.fields[keyword]:
                entry.places[keyword][1] = token.start()
            entry.places[keyword][2] = token.end()
            entry.fields[keyword].append(_unescaped(token["string"], encoding))
            if "\\" in spelling and (unknown := _UNKNOWN_ESCAPE.match(spelling)):
                entry.faults.append((line, f"{unknown[1]} is no escape; write two backslashes for one"))
            continue
        if keyword and not entry.fields[keyword]:
            raise UserError(f"{name}, line {line}: {keyword} has no string. Mend the entry.")
        if keyword == "domain" or (keyword.startswith("msgstr") and not spelling.startswith("msgstr")):
            if keyword != "domain":
                yield entry
            entry, keyword = Entry(), ""
        if spelling.startswith("#~") and not keyword:
            entry = Entry()
            continue
        if entry.start < 0 and (kind != "comment" or spelling.startswith(("#.", "#:", "#,", "#|", "#!"))):
            entry.start = token.start()
        if kind == "comment":
            if keyword:
                entry.faults.append((line, "a comment stands within the entry"))
            entry.comments.append(token)
            continue
        allowed, keyword = _may_follow(keyword), "".join(spelling.split())
        if keyword not in allowed:
            raise UserError(
                f"{name}, line {line}: found {keyword} where {' or '.join(allowed)} belongs. Mend the entry."
            )
        entry.fields[keyword], entry.line = [], entry.line or line
        entry.places[keyword] = [line, 0, 0]
    if keyword.startswith("msgstr") and entry.fields[keyword]:
        yield entry
    elif keyword and keyword != "domain":
        raise UserError(f"{name}, line {entry.line}: the file ends within this entry. Add its msgstr.")


def _tokens(text: str, name: str) -> Iterator[tuple[re.Match[str], int]]:
    line = 1
    for token in _TOKEN.finditer(text):
        if (kind := token.lastgroup) == "other":
            is_wide = "\0" in text[:4]
            mend = "Name its encoding with --encoding." if is_wide else "Mend it; msgfmt names the fault."
            raise UserError(f"{name}, line {line}: not PO syntax: {text[token.start() :][:30]!r}. {mend}")
        if kind != "space":
            yield token, line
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
