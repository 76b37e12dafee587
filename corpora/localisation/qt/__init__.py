"""Qt Linguist's `.ts` files.

An id is the context's name, the source and any comment, with `|` between, and then a form's `[N]`.
"""

import functools
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from xml.sax.saxutils import escape

from configs.reading import Reading
from corpora.localisation import xml_splicing
from corpora.localisation.format import Format
from corpora.localisation.qt.messages import Form, messages
from corpora.localisation.xml_splicing import Splicer
from corpora.segments import Flaw, Segment

# TypeScript has the same ending, and may well hold `<TS>`, but cannot start with a declaration or a comment.
_MARK = rb"\A[\s\xef\xbb\xbf\xfe\xff]*(?:<\?xml|<!--|<!DOCTYPE\s+TS|<TS\b)"


def _scan(path: Path, reading: Reading) -> Iterator[Segment | Flaw]:
    for found in messages(path, reading):
        if isinstance(found, Flaw):
            yield found
        else:
            yield from (form.segment for form in found[1])


def _with_translations(path: Path, reading: Reading, new: Mapping[int, str]) -> bytes:
    units = (found for found in messages(path, reading) if not isinstance(found, Flaw))
    changes = xml_splicing.of_new_texts(units, new)
    edits = ((unit, functools.partial(_change, forms, texts)) for unit, forms, texts in changes)
    return b"".join(xml_splicing.rewritten(path, reading, edits))


def _change(forms: list[Form], texts: list[str | None], splicer: Splicer) -> None:
    translation, added = splicer.unit.all("translation")[0], []
    for (holder, _), text in zip(forms, texts, strict=True):
        if not holder:
            added.append(splicer.tag("numerusform", "", _spelled(text or "")))
        elif text is not None:
            splicer.fill(holder.first("lengthvariant") or holder, _spelled(text))
    if added and translation.children:
        splicer.insert(added, translation.close, translation.children[-1])
    elif added:
        splicer.fill(translation, "".join(added))
    if all(text or form.segment.translation for form, text in zip(forms, texts, strict=True)):
        splicer.set(translation, "type", None)


def _spelled(text: str) -> str:
    return re.sub("[\0-\x08\x0b-\x1f]", lambda sign: f'<byte value="x{ord(sign[0]):x}"/>', escape(text))


FORMAT = Format("Qt Linguist", (".ts",), _scan, _with_translations, syntax="qt", mark=_MARK)
