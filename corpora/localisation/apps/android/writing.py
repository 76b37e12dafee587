"""Puts new translations into Android resources."""

import collections
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape, quoteattr

from corpora.languages import PLURAL_FORMS
from corpora.localisation.apps import xml_documents
from corpora.localisation.apps.android import folders, resources, texts
from corpora.localisation.apps.android.resources import Name
from corpora.localisation.apps.entry import Entry
from corpora.localisation.documents import Document, Edit
from corpora.localisation.unwritable import Unwritable
from corpora.localisation.xml_units import Element

_ILL_FORMED = "its tags are not well-formed XML"
_New = Sequence[tuple[Entry, str]]


def changed(document: Document, entry: Entry, text: str, source: Entry) -> Edit:
    item = entry.place.item
    # CDATA cannot spell a character that the file's encoding lacks.
    as_cdata = "<![CDATA[" in xml_documents.content(document, item) and "utf" in document.encoding.lower()
    spelled = _spelled(document, source, text, as_cdata)
    if not texts.is_well_formed(spelled):
        raise Unwritable({entry.key: _ILL_FORMED})
    return xml_documents.filled(document, item, spelled)


def added(document: Document, new: _New) -> Iterator[Edit]:
    root, present, _, _ = resources.read(document)
    by_name: dict[Name, list[tuple[Entry, str]]] = collections.defaultdict(list)
    for source, text in new:
        by_name[source.place.name].append((source, text))
    lines = []
    refused = {
        own.key: _ILL_FORMED for own, text in new if not texts.is_well_formed(_spelled(document, own, text))
    }
    for name, own in by_name.items():
        holder, theirs = present.get(name), own[0][0].place.resource
        if reason := _refusal(own, holder):
            refused |= {source.key: reason for source, _ in own}
        elif name[0] == "string":
            lines.append(f"<string{_attributes(theirs)}>{_spelled(document, *own[0])}</string>")
        elif holder:
            like = next(iter(holder.children), None)
            yield xml_documents.extended(document, holder, _items(document, own, holder), like)
        else:
            items = [f"\t{item}" for item in _items(document, own, holder)]
            lines += [f"<{theirs.name}{_attributes(theirs)}>", *items, f"</{theirs.name}>"]
    if refused:
        raise Unwritable(refused)
    if lines:
        yield xml_documents.extended(document, root, lines, next(iter(present.values()), None))


def _refusal(own: _New, holder: Element | None) -> str:
    """A plural or an array takes the place of its source as a whole."""
    first = own[0][0]
    if first.form and not (holder and holder.children) and all(source.form != "other" for source, _ in own):
        return "a new plural needs its form `other`, or Android throws for the counts that have no form"
    if first.array:
        given = {source.place.item for source, _ in own}
        lacking = [item for item in _lacking(first, holder) if item not in given and not _is_textless(item)]
        if lacking:
            return f"the array would be shorter than its source; fill the other {len(lacking)} of its items"
    return ""


def _items(document: Document, own: _New, holder: Element | None) -> list[str]:
    if own[0][0].form:
        ordered = sorted(own, key=lambda both: PLURAL_FORMS.index(both[0].form))
        return [f'<item quantity="{s.form}">{_spelled(document, s, text)}</item>' for s, text in ordered]
    given = {source.place.item: _spelled(document, source, text) for source, text in own}
    return [f"<item>{given.get(item, escape(item.text))}</item>" for item in _lacking(own[0][0], holder)]


def _lacking(source: Entry, holder: Element | None) -> list[Element]:
    """Returns the source's items from where the translation's array ends."""
    return source.place.resource.all("item")[len(holder.all("item")) if holder else 0 :]


def _is_textless(item: Element) -> bool:
    return bool(texts.reference(item)) or not texts.read(item).shown.strip()


def _attributes(source: Element) -> str:
    names = [name for name in ("name", "product", "formatted") if source.get(name)]
    return "".join(f" {name}={quoteattr(source.get(name))}" for name in names)


def _spelled(document: Document, source: Entry, text: str, as_cdata: bool = False) -> str:
    return texts.spelled(text, source.place.item, as_cdata, folders.is_for_compose(document.path))
