"""Spells the content of an XLIFF or TMX segment as text, with each inline code as one word.

A pair of codes is `<g1>` and `</g1>`, and one that stands alone is `<x1/>`, after the code's own id.
"""

import re
import zlib
from collections.abc import Iterator

from corpora.localisation.xml_units import Element

MEMOQ = "MQXliff"
_AROUND, _OPENING, _CLOSING = {"g", "pc"}, {"bpt", "bx", "sc"}, {"ept", "ex", "ec"}
_ALONE = {"x", "ph", "it", "ut"}


def text_of(element: Element | None, untracked: bool = False) -> str:
    """With `untracked`, it is the text as it was before its tracked changes."""
    return "".join(_spelled(element, "ins" if untracked else "del", {})) if element else ""


def is_protected(element: Element) -> bool:
    """Whether all of its text is marked as not to be translated."""
    if element.get("mtype") == "protected" or element.get("translate") == "no":
        return True
    texts = [part for part in element.content if (part if isinstance(part, str) else text_of(part)).strip()]
    return bool(texts) and all(isinstance(part, Element) and is_protected(part) for part in texts)


def _spelled(element: Element, left_out: str, opened: dict[str, str]) -> Iterator[str]:
    for part in element.content:
        if isinstance(part, str):
            yield part
        elif part.name in _AROUND:
            yield from (f"<g{_label(part)}>", *_spelled(part, left_out, opened), f"</g{_label(part)}>")
        elif part.name in _OPENING:
            opened[_pair(part)] = _label(part)
            yield f"<g{_label(part)}>"
        elif part.name in _CLOSING:
            yield f"</g{opened.get(_pair(part)) or _label(part)}>"
        elif part.name in _ALONE:
            yield f"<x{_label(part)}/>"
        elif part.name == "cp":
            # XLIFF 2's spelling of a character that XML cannot hold.
            yield (
                chr(int(part.get("hex"), 16))
                if re.fullmatch("0*[01]?[0-9A-Fa-f]", part.get("hex"))
                else "\ufffd"
            )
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
    """A long id is shortened to a hash. A TMX code without `x` is known by what it stands for."""
    name = code.get("startRef") or code.get("id") or code.get("x")
    if re.fullmatch("[A-Za-z0-9]{1,8}", name):
        return name
    native = name or "".join(
        part for part in code.content if isinstance(part, str) and code.name not in _AROUND
    )
    return str(zlib.crc32(native.encode()) % 10_000)
