"""A placeholder or a tag that is lost, added, renamed, of another type or in the wrong order."""

import collections
import functools
import re
from collections.abc import Callable, Iterator, Sequence

from corpora.segments import Plural, Segment
from corpora.syntaxes import markup, named, patterns, printf
from corpora.syntaxes.argument import Argument, Broken

Parse = Callable[[str], list[Argument]]

_SIGNS = re.compile(r"[<{}%$]")
# Any other sign is found as an empty string.
_SIMPLE = re.compile(r"(%(?:\(\w+\))?[sdr]|\{\w*\})|[<{}%$]")
_URL = re.compile(patterns.URL, re.ASCII)
# A flag of gettext, without its "-format", to its syntax and to the sign that no guess need then look at.
_DECLARED: dict[str, tuple[Parse, str]] = {
    **{name: (functools.partial(printf.declared, dialect=name), "%") for name in printf.DIALECTS},
    **dict.fromkeys(("qt", "qt-plural", "kde"), (functools.partial(named.matching, named.QT), "%")),
    "python-brace": (named.python_braces, "{"),
    "sh": (functools.partial(named.matching, named.SHELL), "$"),
    "webextension": (functools.partial(named.matching, named.WEBEXTENSION, fold_case=True), "$"),
}
_COUNT_NAME = re.compile(r"(?i)\b(?:n|num|nb|quantity|total|amount|size)\b|count|number|(?:^|_)num|num_")
# Line breaks, and raised endings as in French 2<sup>e</sup>, are the translator's to place.
_OF_TYPOGRAPHY = ("br", "wbr", "sup", "sub")
_PERCENTAGE = re.compile(r"(?<![%\d])(\d+(?:[.,]\d+)?)\s?[%٪％](?!\d)")


def faults(segment: Segment) -> Iterator[str]:
    details, translation = segment.details, segment.translation
    theirs = f"{details.plural.general}{details.plural.others}" if details.plural else segment.source
    if not _SIGNS.search(theirs + translation):
        return
    # A plural form is held to the source's general form, and may use what any form has.
    plural = details.plural or Plural("", False, segment.source, segment.source)
    if "java" not in details.formats and _plainly_alike(translation, segment.source, plural.general):
        return
    declared = [_DECLARED[name] for name in sorted(details.formats) if name in _DECLARED]
    for parse, _ in declared:
        yield from _compared(parse, segment, plural, strict=True)
    settled = {sign for _, sign in declared} | {
        _sign(name[3:]) for name in details.formats if name.startswith("no-")
    }
    yield from _compared(_guesser(plural, translation, settled), segment, plural, strict=False)
    if "%" not in settled and "%%" in segment.source:
        rest = [named.guessed(text)[1] for text in (segment.source, translation)]
        if (
            printf.guessed(rest[0])
            and not printf.has_stray_percent(rest[0])
            and printf.has_stray_percent(rest[1])
        ):
            yield "% stands alone; write %% for a percent sign"
    # Java's MessageFormat takes a lone apostrophe for the start of a quotation.
    if "java" in details.formats and "'" not in segment.source.replace("''", ""):
        quoted = re.search(r"'[^']*?(\{\d+[^{}]*\})", re.sub("'[^'{]*'", "", translation))
        if quoted:
            yield f"{quoted[1]} is shown as it stands, since an apostrophe comes before it; write ''"
    if "<" in segment.source or "<" in translation:
        yield from _markup(segment, plural)


def _plainly_alike(*texts: str) -> bool:
    """Most translations keep a few simple placeholders in their order, and need no closer look."""
    first, *others = map(_SIMPLE.findall, texts)
    return "" not in first and all(other == first for other in others)


def _sign(name: str) -> str:
    return _DECLARED[name][1] if name in _DECLARED else ""


def _guesser(plural: Plural, translation: str, settled: set[str]) -> Parse:
    """The source decides whether a percent sign belongs to printf, to Qt, to a date or to a percentage."""
    percentages = set(_PERCENTAGE.findall(f"{plural.general}|{translation}".replace(",", ".")))

    def split(text: str) -> tuple[list[Argument], str]:
        found, rest = named.guessed(_URL.sub(lambda url: re.sub("%[0-9A-F]{2}", "", url[0]), text))
        # Turkish puts the sign before its number.
        rest = re.sub(
            r"%(\d+(?:[.,]\d+)?)(?![\d$])",
            lambda m: " " if m[1].replace(",", ".") in percentages else m[0],
            rest,
        )
        return [argument for argument in found if argument.text[0] not in settled], rest

    source = split(f"{plural.general} {plural.others}")[1]
    is_qt = bool(re.search(r"%L?(?:[1-9]\d?(?![\d$]|\.\d|[sdf]\b)|n\b)", source)) and not re.search(
        r"%[sd(]", source
    )

    def parse(text: str) -> list[Argument]:
        found, rest = split(text)
        if "%" in settled or printf.is_date_format(source):
            return found
        return found + (named.matching(named.QT, rest) if is_qt else printf.guessed(rest))

    return parse


def _compared(parse: Parse, segment: Segment, plural: Plural, strict: bool) -> Iterator[str]:
    try:
        own, general = parse(segment.source), parse(plural.general)
        others = [] if strict or plural.others == plural.general else parse(plural.others)
    except Broken:
        return
    try:
        found = parse(segment.translation)
    except Broken as error:
        yield str(error)
        return
    allowed = {argument.key: argument for argument in (*others, *general)}
    # Without a declared syntax, a singular may name its arguments differently from the plural.
    needed = general if strict or not own or {a.key for a in own} <= {a.key for a in general} else own
    kept = {argument.key for argument in found}
    missing = [argument for argument in needed if argument.key not in kept]
    if plural.single:
        counts = _counts(plural, own, general)
        # Python's % operator fails unless it uses up a whole tuple.
        if not (strict and "python" in segment.details.formats and any(a.by_order for a in general)):
            missing = [argument for argument in missing if argument.key not in counts]
    yield from (f"{argument.text} is missing" for argument in missing)
    for argument in found:
        if argument.key not in allowed:
            yield f"{argument.text} was added"
        elif argument.kind != (wanted := allowed[argument.key]).kind:
            reordered = argument.by_order and sorted(a.kind for a in found) == sorted(a.kind for a in general)
            if reordered:
                yield f"{argument.text} and {wanted.text} are in the wrong order; number them to swap them"
                return
            yield f"{wanted.text} is of another type: {argument.text}"


def _counts(plural: Plural, own: Sequence[Argument], general: Sequence[Argument]) -> set[str]:
    """Returns the key of the argument that is the count, by the first sign that tells."""
    if plural.count_names:
        return {a.key for a in general if a.text.strip("{}") in plural.count_names}
    keys = {argument.key for argument in general}
    signs = (
        keys - {argument.key for argument in own} if not any(a.by_order for a in own) else set(),
        {argument.key for argument in general if _COUNT_NAME.search(argument.key)},
        {argument.key for argument in general if argument.kind.startswith(("di", "ou", "bd", "do"))},
        keys if len(keys) == 1 else set(),
    )
    return next((found for found in signs if found), set())


def _markup(segment: Segment, plural: Plural) -> Iterator[str]:
    wanted = markup.tags(segment.source)
    anywhere = {tag.name for tag in markup.tags(f"{plural.general} {plural.others}")}
    found = markup.tags(segment.translation, anywhere)
    movable = segment.details.movable_codes
    left = collections.Counter((tag.name, tag.step) for tag in found)
    changes = []
    for tag in wanted:
        left[tag.name, tag.step] -= 1
        # In XLIFF, a plural's count is an inline code.
        is_count = plural.single and tag.name[0] == "x" and not tag.step
        if left[tag.name, tag.step] < 0 and tag.text not in movable and not is_count:
            changes.append(f"{tag.text} is missing")
    for tag in found:
        if tag.name not in anywhere and tag.text not in movable and tag.name not in _OF_TYPOGRAPHY:
            changes.append(f"{tag.text} was added")
    yield from changes
    if not changes and not markup.misnested(wanted) and not movable and (odd := markup.misnested(found)):
        yield f"{odd.text} no longer nests"
