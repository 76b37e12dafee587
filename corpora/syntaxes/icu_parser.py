"""Reads ICU's MessageFormat, in the dialects that differ in what an apostrophe and `#` mean."""

import functools
import re
from typing import NamedTuple

from configs.limits import MAX_NESTING
from corpora.languages import PLURAL_FORMS
from corpora.syntaxes.choices import Choice, Message
from corpora.syntaxes.grammar import Broken, Code, Role, excerpt

HAS_CHOICE = re.compile(r"\{\s*[\w.]+\s*,\s*(?:plural|select|selectordinal)\s*,")
_CHOOSING = ("plural", "select", "selectordinal")
_TYPES = ("number", "date", "time", "spellout", "ordinal", "duration")
_HEAD = re.compile(r"\{\s*+([\w.]++)\s*+(?:,\s*+(\w++)\s*+(,)?)?\s*+")
_STYLE = re.compile(r"((?:'[^']*+'|[^{}'])++)\}")
_OFFSET = re.compile(r"offset:\s*+\d++")
_KEY = re.compile(r"\s*+(=-?\d++|[\w-]++)\s*+\{")
_END = re.compile(r"\s*+\}")
_TEXT = re.compile(r"[^{}#'<]+|.", re.DOTALL)
_TAG = re.compile(r"<(/?)([A-Za-z][\w.-]*+)\s*+(/?)>")
_TAG_START = re.compile(r"<[A-Za-z/][^<>\s]{0,20}>?")
_ONLY_SIGNS = re.compile(r"'[{}#<>]+'")


class Dialect(NamedTuple):
    # What an apostrophe quotes outside a plural's branch, and inside one.
    quote: re.Pattern[str] | None
    quote_in_plural: re.Pattern[str] | None
    # Whether `#` stands for the count.
    has_pound: bool = True


class Parsed(NamedTuple):
    message: Message
    codes: list[Code]
    # Each quotation that hides more than signs of the syntax.
    quotations: list[str]
    tags: set[str]
    # Why the platforms that read tags as arguments would refuse it.
    tag_fault: str


@functools.lru_cache(64)
def parse(text: str, dialect: Dialect) -> Parsed:
    parser = _Parser(text, dialect)
    try:
        message = parser.message("", in_plural=False, depth=0)
        if parser.at < len(text):
            raise Broken("} closes nothing")
    except Broken:
        if parser.quotations:
            raise Broken(hidden_by(parser.quotations[0])) from None
        raise
    return Parsed(message, parser.codes, parser.quotations, parser.tags, parser.tag_fault)


def hidden_by(quotation: str) -> str:
    hidden = re.match(r"\{[^{}]{0,40}\}|<[^<>]{0,40}>|.", quotation[1:])
    assert hidden
    return f"{hidden[0]} is shown as it stands, since an apostrophe comes before it; write ’ or ''"


class _Parser:
    def __init__(self, text: str, dialect: Dialect) -> None:
        self.text, self.dialect, self.at = text, dialect, 0
        self.codes: list[Code] = []
        self.quotations: list[str] = []
        self.tags: set[str] = set()
        self.tag_fault = ""

    def message(self, count: str, in_plural: bool, depth: int) -> Message:
        """Reads up to the end, or to a closing brace. `count` is the name that # stands for."""
        if depth > MAX_NESTING:
            raise Broken(f"choices are nested past the limit of {MAX_NESTING}")
        quote = self.dialect.quote_in_plural if in_plural else self.dialect.quote
        message: Message = []
        open_tags: list[str] = []
        while self.at < len(self.text) and (sign := self.text[self.at]) != "}":
            if sign == "{":
                message.append(self._argument(count, depth))
            elif sign == "#" and count and self.dialect.has_pound:
                self.codes.append(Code("#", self.at, count))
                message.append(f"{{{count}}}")
                self.at += 1
            elif sign == "'" and quote and (quoted := self._take(quote)):
                message.append(self._quoted(quoted[0]))
            else:
                if sign == "<":
                    self._note_tag(open_tags)
                plain = self._take(_TEXT)
                assert plain
                message.append(plain[0])
        if open_tags:
            self.tag_fault = self.tag_fault or f"<{open_tags[-1]}> is not closed"
        return message

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def _syntax_since(self, start: int) -> None:
        self.codes.append(Code(self.text[start : self.at], start, role=Role.SYNTAX))

    def _quoted(self, quotation: str) -> str:
        if quotation == "''":
            return "'"
        if not _ONLY_SIGNS.fullmatch(quotation):
            self.quotations.append(quotation)
        return re.sub("[{}#<>]", " ", quotation.strip("'"))

    def _note_tag(self, open_tags: list[str]) -> None:
        tag, fault = _TAG.match(self.text, self.at), ""
        if not tag or (tag[1] and tag[3]):
            start = _TAG_START.match(self.text, self.at)
            fault = f"{start[0]} is no valid tag" if start else ""
        elif tag[1] and (not open_tags or open_tags.pop() != tag[2]):
            fault = f"{tag[0]} closes no tag of its name"
        elif not tag[1] and not tag[3]:
            open_tags.append(tag[2])
            self.tags.add(tag[2])
        self.tag_fault = self.tag_fault or fault

    def _argument(self, count: str, depth: int) -> str | Choice:
        start = self.at
        shown = excerpt(self.text, start)
        if not (head := self._take(_HEAD)):
            raise Broken(f"{shown} is no valid placeholder")
        name, kind, has_style = head.groups("")
        if kind in _CHOOSING and has_style:
            return self._choice(start, name, kind, count, depth)
        if kind and kind not in _TYPES + _CHOOSING:
            raise Broken(f"{kind} in {{{name}, {kind}}} is no type of argument; types are not translated")
        rest = self._take(_STYLE if has_style else _END)
        if not rest or kind in _CHOOSING:
            raise Broken(f"{shown} is no valid placeholder" if "}" in shown else f"{shown} is not closed")
        style = rest[1].strip() if has_style else ""
        self.codes.append(Code(self.text[start : self.at], start, name, f"{kind} {style}".strip()))
        return f"{{{name}}}"

    def _choice(self, start: int, name: str, kind: str, count: str, depth: int) -> Choice:
        shown, is_plural = f"{{{name}, {kind}, …}}", kind != "select"
        branches: dict[str, Message] = {}
        if is_plural:
            self._take(_OFFSET)
        while key := self._take(_KEY):
            if key[1] in branches:
                raise Broken(f"{shown} has the branch {key[1]} twice")
            is_count = key[1][0] == "="
            if is_count != is_plural and not (is_plural and key[1] in PLURAL_FORMS):
                raise Broken(
                    f"{key[1]} in {shown} is no {'plural form' if is_plural else 'name of a branch'}"
                )
            self._syntax_since(start)
            branches[key[1]] = self.message(name if is_plural else count, is_plural, depth + 1)
            start, self.at = self.at, self.at + 1
        if self.at > len(self.text) or not self._take(_END):
            rest = self.text[self.at :].strip()
            raise Broken(
                f"{shown} has “{rest[:12]}” outside its branches" if rest else f"{shown} is not closed"
            )
        if "other" not in branches:
            raise Broken(f"{shown} has no branch called other")
        self._syntax_since(start)
        return Choice(name, kind, branches)
