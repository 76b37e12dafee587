"""ICU's MessageFormat, as FormatJS, next-intl and ICU itself read it."""

import re
from collections.abc import Iterator

from corpora.syntaxes import icu_parser
from corpora.syntaxes.choices import Message
from corpora.syntaxes.grammar import Code, Doubt, Grammar
from corpora.syntaxes.icu_parser import Dialect, Parsed

# A quotation that nothing ends runs to the end of the message.
_REST = r"(?:''|[^'])*+'?"
_STRICT = Dialect(re.compile(rf"''|'[{{}}<>]{_REST}"), re.compile(rf"''|'[{{}}<>#]{_REST}"))
_SIGNS_ONLY = re.compile(r"'[{}#]+'")
_CAUTIOUS = Dialect(_SIGNS_ONLY, _SIGNS_ONLY)
_STYLES = ("", "integer", "percent", "short", "medium", "long", "full")
_DATE_SKELETON = re.compile(r"::[GyMLdEeahHKkjmsz :,.]+")


def _codes(text: str, source: str) -> list[Code]:
    parsed = icu_parser.parse(text, _STRICT)
    # A source that quotes its own argument was written for a reader that knows no quoting.
    if icu_parser.parse(source, _STRICT).quotations:
        parsed = icu_parser.parse(text, _CAUTIOUS)
    return [code._replace(kind="") for code in parsed.codes]


def _faults(text: str, source: str) -> Iterator[str]:
    ours, theirs = icu_parser.parse(text, _STRICT), icu_parser.parse(source, _STRICT)
    if ours.quotations and not theirs.quotations:
        yield icu_parser.hidden_by(ours.quotations[0])
    elif theirs.tag_fault:
        pass  # The project does not read tags as arguments.
    elif ours.tag_fault:
        yield ours.tag_fault
    elif added := sorted(ours.tags - theirs.tags):
        lost = sorted(theirs.tags - ours.tags)
        yield f"<{lost[0]}> was changed to <{added[0]}>" if lost else f"<{added[0]}> was added"
    yield from changed_types(ours, theirs)


def changed_types(ours: Parsed, theirs: Parsed) -> Iterator[str]:
    """A translation may drop a type, count by a plain argument, and choose a style of its own."""
    known = {(code.key, code.kind) for code in theirs.codes}
    typed = {code.key: code for code in sorted(theirs.codes, key=lambda code: code.kind)}
    for code in ours.codes:
        if not code.kind or code.key not in typed or (code.key, code.kind) in known:
            continue
        wanted = typed[code.key]
        kind, _, style = code.kind.partition(" ")
        is_date = kind in ("date", "time")
        if is_date != wanted.kind.startswith(("date", "time")):
            yield f"{wanted.text} is of another type: {code.text}"
        elif style not in _STYLES and not (is_date and _DATE_SKELETON.fullmatch(style)):
            yield f"{wanted.text} has a style that the source does not: {code.text}"


def _message(text: str) -> Message:
    parsed = icu_parser.parse(text, _STRICT)
    return icu_parser.parse(text, _CAUTIOUS).message if parsed.quotations else parsed.message


def _doubts(text: str, source: str) -> Iterator[str]:
    if "'{" in text and "'{" not in source and (quoted := re.search(r"(?<!')'(\{\w+\})", text)):
        yield Doubt(f"{quoted[1]} follows an apostrophe, so ICU would show it as it stands; write ’")


GRAMMAR = Grammar(_codes, settles="{", signs="'", faults=_faults, message=_message)
# For a text that has a choice, in a file that names no syntax. Angular, for one, knows no quoting.
UNDECLARED = Grammar(
    lambda text, _: [code._replace(kind="") for code in icu_parser.parse(text, _CAUTIOUS).codes],
    settles="{",
    message=lambda text: icu_parser.parse(text, _CAUTIOUS).message,
)
# For a catalogue with `{name}`, which may be ICU's or the project's own.
POSSIBLE = Grammar(lambda _text, _source: [], signs="'", faults=_doubts)
