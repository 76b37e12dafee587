"""Labelled segments from real projects' strings, each with or without its context."""

import dataclasses
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from corpora import languages
from corpora.segments import Segment
from corpora.tagging.context import Context, with_context
from trainers.material import corrections, interface, projects
from trainers.material.catalogues import Catalogue, Entry
from trainers.material.corrections import ACCEPTABLE, ERRORS, SLIP, WRONG_LANGUAGE, Correction
from trainers.material.generated import marking
from trainers.material.generated.marking import Pair
from trainers.pretrained_tagger.curriculum import MOST_WORDS_OF_A_STRING

_MOST_OTHERS = 3
# Half of all strings are read alone. Of the others, each part of the context is missing now and then, since
# a project may have no keys, no notes or one language.
_ALONE, _PART_MISSING = 0.5, 0.2
# Longer strings are seldom ambiguous, and their context would take most of the time.
_MOST_WORDS_WITH_CONTEXT = 20
_MOST_CHARACTERS = 400


class Case(NamedTuple):
    """Translations of one string into one language, which are compared with each other."""

    segments: Sequence[Segment]
    entry: Entry
    language: str

    @property
    def is_short(self) -> bool:
        return len(self.entry.source.split()) <= MOST_WORDS_OF_A_STRING

    def context(self, rng: random.Random) -> Context:
        """A sister language could hold the very same text, and would teach comparing letters."""
        own = languages.base(self.language)
        others = [text for code, text in self.entry.translations.items() if languages.base(code) != own]
        return Context(self.entry.key, self.entry.note, rng.sample(others, min(len(others), _MOST_OTHERS)))

    def within(self, context: Context) -> list[Segment]:
        return [dataclasses.replace(s, source=with_context(s.source, context)) for s in self.segments]

    def as_met(self, rng: random.Random) -> list[Segment]:
        """Returns the segments with a random part of their context, whatever their labels."""
        context = self.context(rng)
        if rng.random() < _ALONE or len(self.entry.source.split()) > _MOST_WORDS_WITH_CONTEXT:
            return list(self.segments)
        has_key, has_note, has_others = (rng.random() >= _PART_MISSING for _ in range(3))
        return self.within(
            Context(
                context.key if has_key else "",
                context.note if has_note else "",
                context.others[: rng.randint(1, _MOST_OTHERS)] if has_others else (),
            )
        )


class RealStrings:
    """The cases of the projects that have one `use`. `folder` keeps their catalogues."""

    def __init__(self, use: str, folder: Path) -> None:
        chosen = projects.projects(use)
        rows = corrections.corrections(chosen)
        self._catalogues = {
            project.name: Catalogue(project, [row for row in rows if row.project == project.name], folder)
            for project in chosen
        }
        rows = [row for row in rows if _is_usable(row)]
        self.errors = [self._case(row) for row in rows if row.label in (*ERRORS, WRONG_LANGUAGE)]
        self.harmless = [self._case(row) for row in rows if row.label in (ACCEPTABLE, SLIP)]
        self.wrong_senses = [self._case(row) for row in corrections.wrong_senses(chosen) if _is_usable(row)]
        # Nobody has judged these, but they show which words of a sentence get changed, in many languages.
        self.revised = [
            marking.edited("revised", Pair(row.source, row.after), row.before)
            for row in rows
            if not row.label and len(row.source.split()) > MOST_WORDS_OF_A_STRING
        ]

    def shipped(self, count: int, rng: random.Random) -> list[Case]:
        """Draws strings that nobody has complained of. A project four times as large gives twice as many."""
        entries = [catalogue.entries for catalogue in self._catalogues.values()]
        weights = [len(own) ** 0.5 for own in entries]
        cases: list[Case] = []
        while len(cases) < count:
            entry = rng.choice(rng.choices(entries, weights)[0])
            language, text = rng.choice(list(entry.translations.items()))
            if text != entry.source and interface.is_usable(entry.source, text):
                cases.append(Case([marking.correct(Pair(entry.source, text))], entry, language))
        return cases

    def _case(self, row: Correction) -> Case:
        mended = Pair(row.source, row.after)
        if row.label == ACCEPTABLE:
            # It was changed, and yet no word of it is to be marked.
            before = Segment(row.label, row.source, row.before, wrong=0.0, errors=())
        elif row.label == SLIP:
            before = marking.flawed(row.label, mended, row.before)
        else:
            before = marking.mistranslated(row.label, row.source, row.before, row.after, None)
        return Case(
            [marking.correct(mended), before], self._catalogues[row.project].entry_of(row), row.language
        )


def _is_usable(row: Correction) -> bool:
    texts = (row.source, row.before, row.after)
    return row.before != row.after and all(text.strip() and len(text) <= _MOST_CHARACTERS for text in texts)
