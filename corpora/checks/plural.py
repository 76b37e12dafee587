"""A plural form that the language needs and the message lacks."""

from collections.abc import Iterator

from corpora import languages
from corpora.checks.rule import Note
from corpora.segments import Segment
from corpora.syntaxes import codes

_MOST_EXAMPLES = 4


def faults(segment: Segment) -> Iterator[str]:
    plural = segment.details.plural
    if not plural or not (plural.missing or plural.rare):
        return
    rare = {} if plural.ordinal else languages.rare_forms(segment.details.language)
    for form in dict.fromkeys((*plural.missing, *plural.rare)):
        if form in rare:
            yield Note(f"{missing(form)}, which only numbers such as {rare[form]} need")
        elif form in plural.missing and not _is_served_by_other(form, segment):
            yield missing(form)
        else:
            yield Note(missing(form))


def _is_served_by_other(form: str, segment: Segment) -> bool:
    """A text that shows no number needs no word to agree with it. i18next does not fall back on `other`."""
    details = segment.details
    if "i18next" in details.formats or form == "other" or form not in languages.PLURAL_FORMS:
        return False
    shows_a_number = bool(details.plural and codes.spans(details.plural.general, details.formats))
    return (not shows_a_number and form != "one") or languages.other_serves_for(form, details.language)


def missing(form: str) -> str:
    return f"form {form} is missing"


def examples(segment: Segment) -> list[str]:
    """Returns some numbers that select a segment's plural form, such as 2, 3, 4 and 22."""
    plural, language = segment.details.plural, segment.details.language
    if not plural:
        return []
    if plural.form.startswith("="):
        return [plural.form[1:]]
    counts = plural.counts or languages.plural_counts(language, plural.ordinal).get(plural.form, ())
    if counts:
        return [str(count) for count in counts[:_MOST_EXAMPLES]]
    rare = languages.rare_forms(language)
    return [rare[plural.form]] if plural.form in rare else []
