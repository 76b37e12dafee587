"""Android's string resources: strings, plurals and arrays."""

from corpora.localisation.apps.android import comparing, folders, resources, writing
from corpora.localisation.apps.entry import Entry
from corpora.localisation.apps.monolingual import Monolingual
from corpora.localisation.documents import Document
from corpora.segments import Flaw

# A file that has lost all its strings, or all its content, is one too.
_MARK = rb"<(?:string|plurals)|(?s:<resources[^>]*(?:/>|>(?:\s|<!--.*?-->)*+</resources))|\A\W*\Z"


def _entries(document: Document) -> list[Entry | Flaw]:
    found = resources.read(document)
    return [*found.entries, *found.flaws, *folders.flaws(document.path)]


FORMAT = Monolingual(
    _entries,
    writing.changed,
    writing.added,
    places=folders.places,
    aligned=comparing.aligned,
    compared=comparing.compared,
    refuses_repeats=True,
).format("Android resources", (".xml",), syntax="android", mark=_MARK, is_common=True)
