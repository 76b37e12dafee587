"""Spells the content of an XLIFF or TMX segment as text, with each inline code as one word.

A pair of codes is `<g1>` and `</g1>`, and one that stands alone is `<x1/>`, after the code's own id.
"""

import collections
import re
import zlib
from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape

from corpora.localisation.xml_splicing import Splicer
from corpora.localisation.xml_units import Element

MEMOQ = "MQXliff"
_AROUND, _OPENING, _CLOSING = {"g", "pc"}, {"bpt", "bx", "sc"}, {"ept", "ex", "ec"}
_ALONE = {"x", "ph", "it", "ut"}


def text_of(element: Element | None, untracked: bool = False) -> str:
    """With `untracked`, it is the text as it was before its tracked changes."""
    if not element:
        return ""
    return "".join(text for text, _ in _spelled(element, "ins" if untracked else "del", {}))


def is_protected(element: Element) -> bool:
    """Whether all of its text is marked as not to be translated."""
    if element.get("mtype") == "protected" or element.get("translate") == "no":
        return True
    # XLIFF 2 also marks a stretch by an empty element at each of its ends.
    marked, texts = set(), []
    for part in element.content:
        if isinstance(part, Element) and part.name == "sm" and part.get("translate") == "no":
            marked.add(part.get("id"))
        elif isinstance(part, Element) and part.name == "em":
            marked.discard(part.get("startRef"))
        elif (part if isinstance(part, str) else text_of(part)).strip():
            texts.append(bool(marked) or (isinstance(part, Element) and is_protected(part)))
    return bool(texts) and all(texts)


def as_markup(text: str, holders: Iterable[Element], splicer: Splicer) -> str:
    """Spells a text with each code as the first of the `holders` that has it spells it."""
    codes: dict[str, list[str]] = {}
    for holder in holders:
        own = collections.defaultdict(list)
        for word, code in _spelled(holder, "del", {}):
            if code:
                own[word].append(_code_as_markup(word, code, splicer))
        codes = own | codes
    parts = re.split(f"({'|'.join(map(re.escape, codes))})", text) if codes else [text]
    for i in range(1, len(parts), 2):
        spellings = codes[parts[i]]
        parts[i] = spellings.pop(0) if len(spellings) > 1 else spellings[0]
    parts[::2] = map(escaped, parts[::2])
    return "".join(parts)


def escaped(text: str) -> str:
    return escape(text, {"\r": "&#13;"})


def _code_as_markup(word: str, code: Element, splicer: Splicer) -> str:
    if code.name not in _AROUND:
        return splicer.whole(code)
    if not splicer.is_bare(code):
        opening, closing = splicer.tags_of(code)
        return closing if word.startswith("</") else opening
    # An empty pair, such as `<g id="1"/>`, may now have text between its halves.
    name = f"{code.prefix}:{code.name}" if code.prefix else code.name
    return f"</{name}>" if word.startswith("</") else re.sub(r"\s*/>$", ">", splicer.whole(code))


def _spelled(element: Element, left_out: str, opened: dict[str, str]) -> Iterator[tuple[str, Element | None]]:
    """Yields text, and each code's word with its element."""
    for part in element.content:
        if isinstance(part, str):
            yield part, None
        elif part.name in _AROUND:
            yield f"<g{_label(part)}>", part
            yield from _spelled(part, left_out, opened)
            yield f"</g{_label(part)}>", part
        elif part.name in _OPENING:
            opened[_pair(part)] = _label(part)
            yield f"<g{_label(part)}>", part
        elif part.name in _CLOSING:
            yield f"</g{opened.get(_pair(part)) or _label(part)}>", part
        elif part.name in _ALONE:
            yield f"<x{_label(part)}/>", part
        elif part.name == "cp":
            # XLIFF 2's spelling of a character that XML cannot hold.
            is_control = re.fullmatch("0*[01]?[0-9A-Fa-f]", part.get("hex"))
            yield chr(int(part.get("hex"), 16)) if is_control else "\ufffd", part
        elif _tracked(part) != left_out:
            yield from _spelled(part, left_out, opened)


def _tracked(mark: Element) -> str:
    if mark.get("mtype") == "x-mq-tc":
        return mark.get(f"{MEMOQ} tctype")
    change = mark.get("mtype").removeprefix("x-sdl-").removeprefix("feedback-")
    return {"added": "ins", "deleted": "del"}.get(change, "")


def _pair(code: Element) -> str:
    return code.get("rid") or code.get("startRef") or code.get("i") or code.get("id")


def _label(code: Element) -> str:
    """A long name is shortened to a hash. A TMX code without `x` is known by the tag that it stands for."""
    # Angular numbers its codes in each text anew, and names them by what they stand for.
    named = next(
        (own for own in map(code.get, ("equiv", "equivStart")) if re.fullmatch(r"[A-Z][A-Z_0-9]+", own)), ""
    )
    name = named or code.get("startRef") or code.get("id") or code.get("x")
    if re.fullmatch("[A-Za-z0-9]{1,8}", name):
        return name
    native = "".join(part for part in code.content if isinstance(part, str) and code.name not in _AROUND)
    return str(zlib.crc32((name or re.sub(r"(?s)^(</?[\w:-]+)\s.*", r"\1>", native)).encode()) % 10_000)
