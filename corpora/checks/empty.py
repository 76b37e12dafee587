"""A source with text, and a translation with none."""

from collections.abc import Iterator

from corpora.segments import Segment
from corpora.syntaxes.markup import without_tags


def faults(segment: Segment) -> Iterator[str]:
    if is_empty(segment):
        yield ""


def is_empty(segment: Segment) -> bool:
    """Trados writes an untranslated segment as its inline codes alone."""
    translation = segment.translation.strip()
    if not translation:
        return bool(segment.source.strip())
    return translation[0] == "<" and translation[-1] == ">" and _is_codes_alone(segment)


def _is_codes_alone(segment: Segment) -> bool:
    return not without_tags(segment.translation).strip() and any(
        map(str.isalpha, without_tags(segment.source))
    )
