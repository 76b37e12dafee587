"""i18next keeps a plural's forms, and a string's contexts, under keys with a suffix.

Version 4 of its files has `_one` and `_other`. Version 3 has `_plural`, or `_0`, `_1` and so on in the
languages that do not have two forms.
"""

import collections
import functools
import gettext
import re
from collections.abc import Mapping

from corpora import languages
from corpora.localisation.apps.entry import Entry
from corpora.localisation.apps.monolingual import PluralRules, Sides

_NAMED = re.compile(rf"(.+)_({'|'.join(languages.PLURAL_FORMS)})", re.DOTALL)
_NUMBERED = re.compile(r"(.+)_(plural|[0-5])", re.DOTALL)
_USUAL_CONTEXTS = {"male", "female", "masculine", "feminine", "neuter", "neutral", "formal", "informal"}
# Where version 3 differs from CLDR: the number of the form for a count n.
_OWN_RULES = {
    "cgg fa ht ka ky tt ug": "0",
    "bn gu hi hy kn mai nso pa pms se si yo": "n != 1",
    "arn br fil mfe mi oc tg tr uz": "n > 1",
    "cy": "n == 1 ? 0 : n == 2 ? 1 : n == 8 || n == 11 ? 3 : 2",
    "ga": "n == 1 ? 0 : n == 2 ? 1 : n <= 6 ? 2 : n <= 10 ? 3 : 4",
    "he": "n == 1 ? 0 : n == 2 ? 1 : n > 10 && n % 10 == 0 ? 2 : 3",
    "kw": "n >= 1 && n <= 3 ? n - 1 : 3",
    "lv": "n == 0 ? 2 : n % 10 == 1 && n % 100 != 11 ? 0 : 1",
    "mt": "n == 1 ? 0 : n == 0 || n % 100 >= 2 && n % 100 <= 10 ? 1 : n % 100 > 10 && n % 100 < 20 ? 2 : 3",
    "sl": "n % 100 == 1 ? 1 : n % 100 == 2 ? 2 : n % 100 == 3 || n % 100 == 4 ? 3 : 0",
}


def plurals_of(sources: list[Entry]) -> dict[str, str]:
    """Maps the key of each plural to its version. `step_one` beside `step_two` is no plural."""
    texts = {source.key: source.text for source in sources if not source.form}
    named = collections.defaultdict(set)
    found = {}
    for key, text in texts.items():
        if suffix := _NAMED.fullmatch(key):
            named[suffix[1]].add(suffix[2])
        elif suffix := _NUMBERED.fullmatch(key):
            is_first = suffix[2] == "0" and "{{count" in text
            if is_first or (suffix[2] == "plural" and suffix[1] in texts):
                found[suffix[1]] = "3"
    for stem, forms in named.items():
        has_count = any(re.search(r"\bcount\b", texts[f"{stem}_{form}"]) for form in forms)
        if forms >= {"one", "other"} or (has_count and ("other" in forms or forms >= {"few", "many"})):
            found[stem] = "4"
    return found


def grouped(sides: Sides, plurals: Mapping[str, str], language: str, is_sure: bool) -> Sides:
    """`is_sure` tells that the catalogue is i18next's, and not only that its plurals look so."""
    known = {source.key for source in sides.sources}
    versions = dict(plurals)
    counted = {source.key for source in sides.sources if "{{count" in source.text}
    # A translation may have forms where its source gets by with one.
    for entry in sides.translations:
        suffix = _NAMED.fullmatch(entry.key) or _NUMBERED.fullmatch(entry.key)
        if suffix and entry.key not in known and suffix[1] in counted:
            versions.setdefault(suffix[1], "4" if suffix.re is _NAMED else "3")
    sources = [_as_form(source, versions, bare_is_one=source.key in plurals) for source in sides.sources]
    if is_sure:
        contexts = _contexts(sources, sides.translations)
        versions |= {source.name: source.place.style for source in contexts if source.place.style}
        sources += contexts
    keys, forms = {entry.key for entry in sides.translations}, len(_numbered_counts(language))
    translations = []
    for entry in sides.translations:
        # The bare key shows in place of any numbered form that is missing.
        is_fallback = forms != 2 and (forms < 2 or any(f"{entry.key}_{n}" in keys for n in range(forms)))
        has_plural = entry.key in plurals or f"{entry.key}_plural" in keys
        translations.append(_as_form(entry, versions, bare_is_one=has_plural and not is_fallback))
    return Sides(sources, translations)


def _as_form(entry: Entry, versions: Mapping[str, str], bare_is_one: bool) -> Entry:
    if entry.form:
        return entry
    named, numbered = _NAMED.fullmatch(entry.key), _NUMBERED.fullmatch(entry.key)
    if named and versions.get(named[1]) == "4":
        message, form = named.groups()
    elif numbered and versions.get(numbered[1]) == "3":
        message, form = numbered[1], "other" if numbered[2] == "plural" else f"_{numbered[2]}"
    elif entry.key in versions:
        message, form = entry.key, "one" if bare_is_one and versions[entry.key] == "3" else ""
    else:
        return entry
    *group, last = entry.place.path
    stem = (*group, last.removesuffix(entry.key.removeprefix(message)))
    place = entry.place._replace(stem=stem, style=versions[message])
    return entry._replace(message=message, form=form, ordinal=message.endswith("_ordinal"), place=place)


def _contexts(sources: list[Entry], translations: list[Entry]) -> list[Entry]:
    """Returns a source for each context that only the translation has, as `joined_female` beside `joined`.

    Where keys have `_` between their words, `save_all` is more likely an old key than a context of `save`.
    """
    by_name = collections.defaultdict(list)
    for source in sources:
        by_name[source.name].append(source)
    joins_words = any("_" in name and name.rpartition("_")[0] not in by_name for name in by_name)
    found: dict[str, list[Entry]] = {}
    for entry in translations:
        suffix = _NAMED.fullmatch(entry.key) or _NUMBERED.fullmatch(entry.key)
        name = suffix[1] if suffix else entry.key
        base, _, context = name.rpartition("_")
        is_context = context in _USUAL_CONTEXTS or (context.isalpha() and not joins_words)
        if is_context and base in by_name and name not in by_name and entry.key not in by_name:
            found[name] = [_in_context(source, f"_{context}") for source in by_name[base]]
    return [source for own in found.values() for source in own]


def _in_context(source: Entry, context: str) -> Entry:
    *group, last = source.place.stem or source.place.path
    stem, name = (*group, last + context), source.name + context
    key = name + source.key.removeprefix(source.name)
    place = source.place._replace(path=stem, stem=stem, is_inherited=True)
    return source._replace(key=key, message=source.message and name, place=place)


def rules(language: str, general: Entry) -> PluralRules:
    """i18next does not fall back on `_other`, so French needs `_many` for its millions."""
    if general.place.style == "4":
        rare = () if general.ordinal else tuple(languages.rare_forms(language))
        return PluralRules(languages.plural_counts(language, general.ordinal), rare, optional=("zero",))
    counts = _numbered_counts(language)
    if len(counts) == 2:
        return PluralRules({"one": counts[0], "other": counts[1]}, suffixes={"one": "", "other": "_plural"})
    numbered = {f"_{number}": own for number, own in enumerate(counts)}
    return PluralRules(numbered, suffixes={form: form for form in numbered})


@functools.cache
def _numbered_counts(language: str) -> list[list[int]]:
    own = (rule for codes, rule in _OWN_RULES.items() if languages.base(language) in codes.split())
    if not (rule := next(own, "")):
        return list(languages.plural_counts(language).values())
    forms = list(map(gettext.c2py(rule), languages.COUNTS))
    return [[n for n in languages.COUNTS if forms[n] == form] for form in range(max(forms) + 1)]


def without_suffix(key: str) -> str:
    suffix = _NAMED.fullmatch(key) or _NUMBERED.fullmatch(key)
    return suffix[1] if suffix else key
