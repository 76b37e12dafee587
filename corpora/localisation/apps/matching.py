"""Matches the entries of a translation with those of its source, and a plural's forms with its language's."""

import collections
import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from corpora import languages
from corpora.localisation.apps.entry import Entry
from corpora.segments import Details, Plural, Segment, checked

_Forms = Mapping[str, Entry]
"""A message's entries by their form, which is empty for a plain string."""


class Match(NamedTuple):
    """A source and its translation.

    If the file has no translation, the source has the key and the form that one would be written under.
    """

    source: Entry
    translation: Entry | None
    plural: Plural | None = None

    def segment(self, path: Path, source_language: str, language: str) -> Segment:
        source, own = self.source, self.translation
        details = Details(
            line=own.line if own else 1,
            source_language=source_language,
            language=language,
            note=source.note,
            max_length=source.max_length,
            formats=source.formats,
            plural=self.plural,
        )
        segment = Segment(
            (own or source).key,
            source.text,
            own.text if own else "",
            draft=bool(own and own.draft),
            details=details,
        )
        return checked(segment, f"{path}, line {details.line}")


class PluralRules(NamedTuple):
    """The forms that a platform asks for in one language."""

    # Each form that whole numbers select, with those below 200 that do.
    counts: Mapping[str, Sequence[int]]
    # The forms that only fractions or millions reach, and for which it has no fallback.
    rare: tuple[str, ...] = ()
    # The forms that it shows in any language, and never asks for.
    optional: tuple[str, ...] = ()
    # What each form adds to the message's key, where that cannot be told from the key of another form.
    suffixes: Mapping[str, str] | None = None

    def stands_for_one_number(self, form: str, language: str) -> bool:
        if form in self.counts:
            return form != "other" and len(self.counts[form]) == 1
        return form not in self.rare and languages.stands_for_one_number(form, language)


RulesOf = Callable[[str, Entry], PluralRules]
"""Is given the language, and the source's form for most counts."""


def cldr_rules(language: str, general: Entry) -> PluralRules:
    """The rules of a platform that shows `other` in place of any form that is missing."""
    counts = languages.plural_counts(language, general.ordinal)
    return PluralRules(counts, rare=("other",) if counts and "other" not in counts else ())


def matches(
    sources: Iterable[Entry], translations: Iterable[Entry], language: str, rules: RulesOf = cldr_rules
) -> Iterator[Match]:
    """Keeps the order of the sources. A key that the source no longer has is passed over."""
    theirs, ours = _by_message(sources), _by_message(translations)
    for key, forms in theirs.items():
        own = ours.get(key, {})
        if not any(forms) and not any(own):
            yield Match(forms[""], own.get(""))
        else:
            general = forms.get("other") or list(forms.values())[-1]
            yield from _Plural(forms, general, language, rules(language, general)).matches(own)


def _by_message(entries: Iterable[Entry]) -> dict[str, dict[str, Entry]]:
    """Of two entries with one key, platforms take the later."""
    found: dict[str, dict[str, Entry]] = collections.defaultdict(dict)
    for entry in entries:
        found[entry.name][entry.form] = entry
    return found


@dataclasses.dataclass(frozen=True)
class _Plural:
    sources: _Forms
    general: Entry
    language: str
    rules: PluralRules

    def matches(self, own: _Forms) -> Iterator[Match]:
        if "" in own and not own[""].text and "" not in self.sources:
            own = {form: entry for form, entry in own.items() if form}
        if not own and "" in self.sources:
            yield Match(self.sources[""], None)
        # A key beside the forms shows when no count is given, and in place of a form that is missing.
        has_fallback = "" in own and bool(own[""].text)
        missing = () if has_fallback else tuple(form for form in self.rules.counts if form not in own)
        rare = () if has_fallback else tuple(form for form in self.rules.rare if form not in own)
        first = next((entry for entry in own.values() if entry.text), None)
        for form, entry in own.items():
            plural = self._plural(form) if form or "" not in self.sources else None
            if plural and entry is first:
                plural = plural._replace(missing=missing, rare=rare)
            yield Match(self._source(form), entry, plural)
        wanted = [*missing, *rare]
        if not own:
            optional = [form for form in self.rules.optional if form in self.sources and form not in wanted]
            wanted = [*optional, *wanted] if wanted else list(filter(None, self.sources))
        sibling = next(entry for entry in (*own.values(), *self.sources.values()) if entry.form)
        for form in wanted:
            key = self._key(sibling, form)
            source = self._source(form)._replace(key=key, message=sibling.message, form=form)
            yield Match(source, None, self._plural(form)._replace(absent=first is not None))

    def _source(self, form: str) -> Entry:
        """Only a form for one number has a source of its own: Russian's `one` is also for 21."""
        source = self.general
        if not form or self.rules.stands_for_one_number(form, self.language):
            alike = "one" if list(self.rules.counts.get(form, ())) == [1] else form
            source = self.sources.get(form) or self.sources.get(alike) or source
        return source._replace(note=source.note or self.general.note)

    def _plural(self, form: str) -> Plural:
        return Plural(
            form,
            self.rules.stands_for_one_number(form, self.language),
            self.general.text,
            " ".join(source.text for source in self.sources.values()),
            counts=tuple(self.rules.counts.get(form, ())),
            ordinal=self.general.ordinal,
        )

    def _key(self, sibling: Entry, form: str) -> str:
        if self.rules.suffixes and form in self.rules.suffixes:
            return sibling.message + self.rules.suffixes[form]
        before, _, after = sibling.key.rpartition(sibling.form)
        return before + form + after
