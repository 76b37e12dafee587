"""Draws correct translations from a body of parallel text, each with a changed twin."""

import collections
import functools
import itertools
import random
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import regex
from rapidfuzz.fuzz import ratio

from corpora.segments import Segment
from trainers.material.generated import changes, english, grammar, marking, texts
from trainers.material.generated.changes import Change
from trainers.material.generated.counterparts import Counterparts
from trainers.material.generated.dressing import dressed
from trainers.material.generated.marking import Pair
from trainers.material.generated.neighbours import Neighbours
from trainers.material.generated.texts import Language

ENGLISH = "en"
# These change the English side, whichever that is.
OF_ENGLISH: dict[str, Change] = {
    change.__name__: change
    for change in (
        english.negation,
        english.antonym,
        english.another_of_its_kind,
        english.added_modifier,
        english.swapped_roles,
        english.other_gender,
        english.synonym,
    )
}
OF_EITHER_SIDE: dict[str, Change] = {
    change.__name__: change
    for change in (
        changes.wrong_word,
        changes.wrong_name,
        changes.wrong_number,
        changes.added_word,
        changes.added_clause,
        changes.omitted_word,
        changes.omitted_name,
        changes.omitted_phrase,
        changes.omitted_clause,
        changes.slip,
    )
}
OF_TRANSLATION: dict[str, Change] = {
    change.__name__: change
    for change in (changes.truncated, changes.unrelated, changes.shuffled, changes.chatter, grammar.disfluent)
}
_HARMLESS = ("slip", "synonym")
# These always spell out "he" or "she". Tatoeba's codes have three letters.
_GENDERED = ("de", "deu", "fr", "fra", "nl", "nld", "ru", "rus", "swe", "dan", "nob", "ukr", "zh", "cmn")
_LOANWORD_LIKENESS = 70
_TRIES = 30


class Mix(NamedTuple):
    """How often each kind is drawn, and the shares of texts that go into English or have no English."""

    kinds: Mapping[str, float]
    into_english: float
    without_english: float
    # The chance that a text is joined to one more, again and again.
    longer: float = 0.0
    is_interface: bool = False


class _Row(NamedTuple):
    """An English text, and the languages of the source and the translation that are made from it."""

    english: str
    source: str
    translation: str

    @property
    def language(self) -> str:
        """The one among whose texts the row was drawn."""
        return self.source if self.translation == ENGLISH else self.translation


class Generator:
    """`translations` maps each language to the translation of each English text."""

    def __init__(self, translations: Mapping[str, Mapping[str, str]], mix: Mix, seed: int) -> None:
        self._mix, self._rng = mix, random.Random(seed)
        self._rows = {language: list(own) for language, own in translations.items()}
        self._holders = collections.defaultdict(list)
        for language, own in translations.items():
            for text in own:
                self._holders[text].append(language)
        self._texts = {**translations, ENGLISH: {text: text for text in self._holders}}
        self._languages = {name: Language(own.values(), name == ENGLISH) for name, own in self._texts.items()}
        self._neighbours = Neighbours(translations) if "neighbour" in mix.kinds else None
        self._counterparts = functools.cache(lambda language: Counterparts(translations[language]))

    def __iter__(self) -> Iterator[tuple[Segment, Segment]]:
        kinds, weights = zip(*self._mix.kinds.items(), strict=True)
        while True:
            [kind] = self._rng.choices(kinds, weights)
            if twins := next(filter(None, (self._twins(kind) for _ in range(_TRIES))), None):
                yield twins

    def draw(self, count: int, seed: int) -> list[tuple[Segment, Segment]]:
        """Returns twins that depend on `seed` alone, and not on what was drawn before."""
        self._rng.seed(seed)
        return list(itertools.islice(self, count))

    def _twins(self, kind: str) -> tuple[Segment, Segment] | None:
        row = self._row()
        pair = self._pair(row)
        if kind in ("neighbour", "shifted_row", "omitted_counterpart"):
            if not (other := self._other_pair(kind, row)):
                return None
            source, right, meant, wrong = self._in_context(row, pair, other)
            return marking.correct(Pair(source, right)), marking.mistranslated(
                kind, source, wrong, right, meant
            )
        changed = self._changed(kind, row, pair)
        if not changed or changed == pair or not all(changed):
            return None
        source, right, new_source, new = self._in_context(row, pair, changed)
        if kind in _HARMLESS:
            is_flawed = kind == "slip" and new != right
            twin = (
                marking.flawed(kind, Pair(source, right), new)
                if is_flawed
                else marking.correct(Pair(new_source, new))
            )
        elif kind == "disfluent":
            twin = marking.edited(kind, Pair(source, right), new)
        elif changed.source == pair.source:
            twin = marking.mistranslated(kind, source, new, right, None)
        else:
            twin = marking.mistranslated(kind, new_source, right, None, source)
        return marking.correct(Pair(source, right)), twin

    def _row(self) -> _Row:
        """A language with four times the text is drawn twice as often."""
        [language] = self._rng.choices(list(self._rows), [len(own) ** 0.5 for own in self._rows.values()])
        text, lot = self._rng.choice(self._rows[language]), self._rng.random()
        if lot < self._mix.into_english:
            return _Row(text, language, ENGLISH)
        other = self._rng.choice(self._holders[text])
        without_english = lot > 1 - self._mix.without_english and other != language
        return _Row(text, other if without_english else ENGLISH, language)

    def _pair(self, row: _Row) -> Pair:
        return Pair(self._texts[row.source][row.english], self._texts[row.translation][row.english])

    def _changed(self, kind: str, row: _Row, pair: Pair) -> Pair | None:
        if kind == "copied":
            return pair._replace(translation=pair.source) if len(texts.words(pair.source)) > 2 else None
        if kind == "left_in_source_language":
            return self._partly_copied(row, pair)
        if kind in OF_ENGLISH:
            if ENGLISH not in (row.source, row.translation):
                return None
            if kind == "other_gender" and row.language not in _GENDERED:
                return None
            side = "source" if row.source == ENGLISH else "translation"
        else:
            side = "source" if kind in OF_EITHER_SIDE and self._rng.random() < 0.25 else "translation"
        change = (OF_ENGLISH | OF_EITHER_SIDE | OF_TRANSLATION)[kind]
        new = change(getattr(pair, side), self._languages[getattr(row, side)], self._rng)
        return pair._replace(**{side: new.strip()}) if new else None

    def _partly_copied(self, row: _Row, pair: Pair) -> Pair | None:
        if not (both := self._counterpart(row)) or len(texts.words(pair.translation)) < 5:
            return None
        theirs, ours = both
        # Names and loanwords are rightly left as they are.
        is_name = theirs[0][0].isupper() and ours[0][0].isupper()
        if is_name or ratio(theirs[0].lower(), ours[0].lower()) > _LOANWORD_LIKENESS:
            return None
        return pair._replace(translation=texts.replaced(pair.translation, ours.span(), theirs[0]))

    def _counterpart(self, row: _Row) -> tuple[regex.Match, regex.Match] | None:
        """Draws a content word of the source, with the word that translates it."""
        if ENGLISH not in (row.source, row.translation):
            return None
        theirs, ours = map(texts.words, self._pair(row))
        source_words, translated_words = [word[0] for word in theirs], [word[0] for word in ours]
        counterparts = self._counterparts(row.language)
        if row.source == ENGLISH:
            places = counterparts.of(source_words, translated_words)
        else:
            places = [(i, j) for j, i in counterparts.of(translated_words, source_words)]
        source, translation = self._languages[row.source], self._languages[row.translation]
        found = [
            (theirs[i], ours[j])
            for i, j in places
            if source.is_content(theirs[i][0]) and translation.is_content(ours[j][0])
        ]
        return self._rng.choice(found) if found else None

    def _other_pair(self, kind: str, row: _Row) -> Pair | None:
        """Returns a wrong translation for the row, and the source that it would be right for."""
        if kind != "omitted_counterpart":
            other = self._other_row(kind, row)
            return other and self._pair(other)
        pair = self._pair(row)
        if not (both := self._counterpart(row)) or len(texts.words(pair.translation)) < 3:
            return None
        return Pair(*(texts.replaced(text, word.span(), "") for text, word in zip(pair, both, strict=True)))

    def _other_row(self, kind: str, row: _Row) -> _Row | None:
        if kind == "neighbour" and self._neighbours:
            others = self._neighbours.of(row.english, row.language)
            others = others[int(self._rng.expovariate(0.6)) :]
        else:
            rows = self._rows[row.language]
            others = [rows[rows.index(row.english) - 1]]
            if self._neighbours and not self._neighbours.differ(row.english, others[0], row.language):
                return None
        return row._replace(english=others[0]) if others and others[0] in self._texts[row.source] else None

    def _in_context(self, row: _Row, pair: Pair, twin: Pair) -> list[str]:
        """Returns the four texts, with the same correct text or the same dress around both pairs."""
        strings = [*pair, *twin]
        while self._rng.random() < self._mix.longer and len(strings[0]) < 500:
            text = self._rng.choice(self._rows[row.language])
            if text not in self._texts[row.source]:
                break
            both = zip(strings, self._pair(row._replace(english=text)) * 2, strict=True)
            step = self._rng.choice([1, -1])
            strings = [texts.joined(*parts[::step]) for parts in both]
        return dressed(strings, self._rng) if self._mix.is_interface else strings
