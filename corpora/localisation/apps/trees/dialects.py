"""Decides, once for a whole catalogue, which platform's syntax and plurals a tree of keys is written in."""

import re
from collections.abc import Collection

from corpora.localisation import path_patterns
from corpora.localisation.apps import manifests
from corpora.localisation.apps.entry import Entry
from corpora.localisation.apps.monolingual import PluralRules, Sides
from corpora.localisation.apps.trees import i18next, plurals
from corpora.localisation.documents import Document
from corpora.localisation.format import Pairing
from corpora.syntaxes.deciding import syntax_of

_ONE_WORD = re.compile(r"[A-Z][a-z'-]+[.:!?…]*")


def aligned(document: Document, pairing: Pairing, sides: Sides, evident: str = "") -> Sides:
    """`evident` is a syntax that the file's place or shape leaves no doubt of."""
    packages = manifests.packages(document.path)
    sides = plurals.grouped(_with_keys_as_texts(sides, packages))
    suffixed = i18next.plurals_of(sides.sources)
    if named := path_patterns.syntax_for(document.path, document.reading) or evident:
        formats = frozenset({named})
    else:
        formats = syntax_of(
            (entry.text for entry in sides.sources), packages | {"i18next"} if suffixed else packages
        )
    if formats <= {"i18next", "braces"}:
        sides = i18next.grouped(
            sides,
            suffixed,
            pairing.language,
            is_sure=formats != {"braces"} and ("i18next" in formats or _has_braces(sides)),
        )
    # What a source only takes over from another key needs no translation of its own.
    translated = {entry.name for entry in sides.translations if entry.text}
    sources = (
        source for source in sides.sources if not source.place.is_inherited or source.name in translated
    )
    return Sides([source._replace(formats=formats) for source in sources], sides.translations)


def plural_rules(language: str, general: Entry) -> PluralRules:
    return (i18next.rules if general.place.style else plurals.rules)(language, general)


def are_texts(keys: Collection[str]) -> bool:
    """Tells keys such as "Save the file" and "Quit" from keys such as "file.save" and "quit"."""
    return 2 * sum(" " in key.strip() or bool(_ONE_WORD.fullmatch(key)) for key in keys) > len(keys)


def _has_braces(sides: Sides) -> bool:
    return any("{{" in source.text for source in sides.sources)


def _with_keys_as_texts(sides: Sides, packages: Collection[str]) -> Sides:
    """Where keys are the texts, a source may leave its values empty, or list no keys at all.

    Laravel's source lists only the texts that differ from their keys.
    """
    blank = [source.place.path[-1] for source in sides.sources if not source.text]
    sources = sides.sources
    if are_texts(blank) and are_texts([source.place.path[-1] for source in sources]):
        sources = [source if source.text else _own_source(source) for source in sources]
    if not sources or "laravel/framework" in packages:
        known = {source.key for source in sources}
        flat = [entry for entry in sides.translations if len(entry.place.path) == 1]
        if are_texts([entry.key for entry in flat]):
            sources = [*sources, *(_own_source(entry) for entry in flat if entry.key not in known)]
    return Sides(sources, sides.translations)


def _own_source(entry: Entry) -> Entry:
    return entry._replace(text=i18next.without_suffix(entry.place.path[-1]))
