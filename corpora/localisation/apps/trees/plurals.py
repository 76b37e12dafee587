"""Plurals as Rails and many others write them: a group whose keys are the forms."""

from corpora import languages
from corpora.localisation.apps.entry import Entry
from corpora.localisation.apps.monolingual import PluralRules, Sides, cldr_rules

_FORMS = frozenset(languages.PLURAL_FORMS)


def grouped(sides: Sides) -> Sides:
    """The source tells which groups are plurals: Japanese has only `other`, as a list of choices may."""
    sources = [_as_form(entry) if _is_among_forms(entry) else entry for entry in sides.sources]
    plurals = {source.message for source in sources if source.form}
    plain = {source.key for source in sources if source.text and not source.form}

    def is_form(entry: Entry) -> bool:
        *group, key = entry.place.path
        return key in _FORMS and (".".join(group) in plurals or ".".join(group) in plain)

    return Sides(sources, [_as_form(entry) if is_form(entry) else entry for entry in sides.translations])


def rules(language: str, general: Entry) -> PluralRules:
    """Hebrew has a dual for a few nouns only, and Rails' rules for it never ask for one."""
    usual = cldr_rules(language, general)
    unused = "two" if languages.base(language) == "he" else ""
    counts = {form: numbers for form, numbers in usual.counts.items() if form != unused}
    return usual._replace(counts=counts, optional=("zero",))


def _is_among_forms(entry: Entry) -> bool:
    if entry.place.path[-1] not in _FORMS or len(entry.place.path) == 1:
        return False
    forms = entry.place.parent.members
    if len(forms) > len(_FORMS) or not forms.keys() <= _FORMS:
        return False
    if len(forms) == 1:
        return "other" in forms and "count" in entry.text
    return "other" in forms or forms.keys() >= {"few", "many"}


def _as_form(entry: Entry) -> Entry:
    *group, form = entry.place.path
    return entry._replace(message=".".join(group), form=form, place=entry.place._replace(stem=tuple(group)))
