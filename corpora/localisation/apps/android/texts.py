"""How Android spells a text: its escapes, its quotation marks, and its tags."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from corpora.localisation import xml_units
from corpora.localisation.apps.escapes import escaped, malformed, unescaped
from corpora.localisation.xml_units import Element
from corpora.syntaxes import markup

_PART = re.compile(r'\\.|["\']|[ \t\r\n]+|[^\\"\' \t\r\n]+', re.DOTALL)
_RAW = "\0"
_REFERENCE = re.compile(r"@(?:null|empty)|@[+*]*(?:[\w.]+:)?[a-z]+/.+|\?.+", re.DOTALL)
# aapt2 joins a run of spaces, and on some systems takes Unicode's other spaces for plain ones.
_LOST_SPACE = re.compile("(?<= ) |[\x85\u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000]")


class Text(NamedTuple):
    shown: str
    has_bare_apostrophe: bool
    # Whether it has quotation marks that are taken for syntax, elsewhere than around the whole.
    loses_quotes: bool


def reference(element: Element) -> str:
    """Returns the other resource that an element stands for, if it does."""
    text = element.text.strip(" \t\r\n")
    return text if not styles(element) and _REFERENCE.fullmatch(text) else ""


def styles(element: Element) -> set[str]:
    """Returns the names of the tags that are written as elements. `xliff:g` is only a hint to translators."""
    return {inner.name for inner in xml_units.descendants(element) if not inner.namespace}


def read(element: Element) -> Text:
    """Runs of white space are one space, but within quotation marks. Tags of style stay, as markup."""
    parts, quoted, is_bare, quotes = [], False, False, 0
    for is_tag, content in _flat(element):
        if is_tag:
            parts.append(content.replace("\\", "\\\\"))
            quoted = False
            continue
        for part in _PART.findall(content):
            if part == '"':
                quoted, quotes = not quoted, quotes + 1
            else:
                is_bare |= part == "'" and not quoted
                parts.append(_RAW if part[0] in " \t\r\n" and not quoted else part)
    shown = unescaped(re.sub(f"{_RAW}+", " ", "".join(parts).strip(_RAW)))
    whole = element.text.strip() if quotes else ""
    is_wrapped = whole.startswith('"') and whole.endswith('"')
    return Text(shown, is_bare, quotes > 0 and not is_wrapped)


def bad_escape(element: Element) -> str:
    found = (malformed(content) for is_tag, content in _flat(element) if not is_tag)
    return next(filter(None, found), "")


def is_well_formed(content: str) -> bool:
    """Tags that do not nest, or a bare & in an attribute, would break the whole file."""
    try:
        expat.ParserCreate().Parse(f"<string>{content}</string>", True)
    except expat.ExpatError:
        return False
    return True


def _flat(element: Element) -> Iterator[tuple[bool, str]]:
    for is_text, run in xml_units.runs(element):
        if is_text:
            yield False, run
        elif run.namespace:
            yield from _flat(run)
        else:
            attributes = "".join(f" {name}={quoteattr(value)}" for name, value in run.attributes.items())
            yield True, f"<{run.name}{attributes}{'' if run.content else '/'}>"
            if run.content:
                yield from _flat(run)
                yield True, f"</{run.name}>"


def spelled(text: str, source: Element, as_cdata: bool = False, for_compose: bool = False) -> str:
    """Tags are written as elements where the source has them so.

    Compose Multiplatform would show a backslash that stands before a sign.
    """

    def protected(sign: re.Match[str]) -> str:
        return f"\\u{ord(sign[0]):04X}" if for_compose or sign[0].isspace() else f"\\{sign[0]}"

    names = styles(source)
    tags = [re.escape(tag.text) for tag in markup.tags(text, names) if tag.name in map(str.lower, names)]
    parts = re.split(f"({'|'.join(tags)})", text) if tags else [text]
    for i in range(0, len(parts), 2):
        part = re.sub('"' if for_compose else "['\"]", protected, escaped(parts[i], ""))
        part = _LOST_SPACE.sub(protected, part)
        part = re.sub(r"\A[@? ]", protected, part) if i == 0 else part
        part = re.sub(r" \Z", protected, part) if i == len(parts) - 1 else part
        parts[i] = f"<![CDATA[{part}]]>" if as_cdata and not tags and "]]>" not in text else escape(part)
    return "".join(parts)
