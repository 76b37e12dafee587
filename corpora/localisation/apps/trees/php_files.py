"""PHP files that hold one array of strings, as Laravel's and Yii's do."""

from collections.abc import Iterator, Sequence

from corpora.localisation.apps.monolingual import Entry, Monolingual
from corpora.localisation.apps.trees import dialects, php_tree, shapes
from corpora.localisation.apps.trees.additions import additions, new_text
from corpora.localisation.apps.trees.leaves import leaves, replaced
from corpora.localisation.apps.trees.node import Node
from corpora.localisation.documents import Document, Edit
from corpora.segments import Flaw

_STEP = "    "
# The array starts a line, as none within a class or a function does. A variable that starts as an empty
# array gets its strings one statement at a time, which is not read.
_ARRAY = rb"\s*(?:\[|array\s*\()"
_MARK = rb"(?im)(?:^|<\?php\s+)(?:return" + _ARRAY + rb"|\$\w+\s*=" + _ARRAY + rb"(?!\s*[])]))"


def entries(document: Document) -> Iterator[Entry | Flaw]:
    return leaves(document, php_tree.parse(document))


def changed(_: Document, entry: Entry, text: str, __: Entry) -> Edit:
    return replaced(entry, php_tree.quoted(text))


def added(document: Document, new: Sequence[tuple[Entry, str]]) -> Iterator[Edit]:
    root = php_tree.parse(document)
    for target, content, _ in additions(root, (new_text(source, text) for source, text in new)):
        outer = document.line_end + document.indent(target.start)
        body = "".join(outer + _STEP + line for line in _lines(content))
        if not target.is_group:
            yield target.start, target.end, f"[{body}{outer}]"
            continue
        if comma := target.layout.lacks_comma_at:
            yield comma, comma, ","
        # After any comment on the last element.
        last = target.start + len(document.text[target.start : target.end - 1].rstrip())
        yield last, last, body + (outer if last == target.end - 1 else "")


def _lines(group: Node) -> Iterator[str]:
    for key, member in group.members.items():
        lead = "" if group.is_list else f"{member.key or php_tree.quoted(key)} => "
        if member.is_group:
            yield f"{lead}["
            yield from (_STEP + line for line in _lines(member))
            yield "],"
        else:
            yield f"{lead}{member.spelling or php_tree.quoted(member.text)},"


def _flaws(_: Document, sources: Sequence[Entry], translations: Sequence[Entry]) -> Iterator[Flaw]:
    yield from shapes.flaws(sources, translations)
    literal = {source.key for source in sources if not source.place.node.layout.variable}
    for entry in translations:
        if (variable := entry.place.node.layout.variable) and entry.key in literal:
            message = f"PHP fills in {variable} as it loads the file. Put the text in single quotation marks"
            yield Flaw(entry.line, entry.key, "file", message)


FORMAT = Monolingual(
    entries, changed, added, plural_rules=dialects.plural_rules, aligned=dialects.aligned, compared=_flaws
).format("PHP", (".php",), mark=_MARK, is_common=True)
