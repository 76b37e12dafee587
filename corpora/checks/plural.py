"""A plural form that the language needs and the message lacks."""

from collections.abc import Iterator

from corpora import languages
from corpora.segments import Segment

_MOST_EXAMPLES = 4


def faults(segment: Segment) -> Iterator[str]:
    if segment.details.plural:
        yield from map(missing, segment.details.plural.missing)


def missing(form: str) -> str:
    return f"form {form} is missing"


def examples(segment: Segment) -> list[str]:
    """Returns some numbers that select a segment's plural form, such as 2, 3, 4 and 22."""
    plural, language = segment.details.plural, segment.details.language
    if not plural:
        return []
    counts = getattr(plural, "counts", ()) or languages.plural_counts(language).get(plural.form, ())
    if counts:
        return [str(count) for count in counts[:_MOST_EXAMPLES]]
    rare = languages.rare_forms(language)
    return [rare[plural.form]] if plural.form in rare else []
