"""What the long recipe learns from. It reads one draw after another, and each holds every kind of text."""

import itertools
import random
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from corpora import trained_on
from corpora.segments import Segment
from trainers.material import assessments, projects, rated
from trainers.material.generated.generator import Generator
from trainers.material.paragraphs import Paragraphs
from trainers.pretrained_tagger import curriculum
from trainers.pretrained_tagger.curriculum import GENERATED_SHIFT, MOST_WORDS_OF_A_STRING
from trainers.pretrained_tagger.lessons import Lesson, Treatment, lessons_of
from trainers.pretrained_tagger.long_run.real_strings import Case, RealStrings

# The lessons of one draw, which takes about STEPS_A_DRAW steps.
AMOUNTS = {
    "post-edits": 3_200,
    "mqm": 1_100,
    "paragraphs": 190,
    "critical": 1_000,
    "synced": 80,
    "real errors": 240,
    "wrong senses": 600,
    "harmless": 480,
    "shipped": 1_200,
    "revised": 600,
    "interface": 800,
    "glossary": 200,
    "grammar": 120,
    "everyday": 600,
    "medical": 250,
    "edited": 700,
}
STEPS_A_DRAW = 1_000

# Editors change about a fifth of the words of a fluent machine translation, and fewer of a person's. These
# are guesses, so they count little beside post-edits.
_RATED = Treatment(edit_weight=0.15, in_points=True, unmarked_edits=0.18)
_CRITICAL = curriculum.CRITICAL._replace(edit_weight=0.15, unmarked_edits=0.25)
_SENTENCE = Treatment(edit_weight=0.15, unmarked_edits=0.1)
_SHORT_STRING = Treatment(edit_weight=0.3)
# Every one of these was changed, where most strings never are.
_REVISED = Treatment(edit_weight=0.4, edit_shift=0.8)
# A fifth of the real strings of a draw are wrong, against the seventh that the tagger is calibrated for. The
# model cannot tell their kinds apart, so they all have one shift.
_REAL_SHIFT = 0.5

Row = TypeVar("Row")


class Draws:
    """A draw depends on the seed and its number alone. Its post-edits are those of the given `pairs`."""

    def __init__(self, pairs: Sequence[str], seed: int, folder: Path) -> None:
        self._seed, rng = seed, np.random.default_rng(seed)
        self._strings = RealStrings(projects.TRAIN, folder)
        mqm = rated.read_rated()["train"]
        self.post_edits = curriculum.post_edits(pairs, 1.0, rng)
        self._mqm = [
            lesson
            for corpus in mqm
            for lesson in lessons_of((s for s in corpus.segments if s.translation), _RATED, rng)
        ]
        self._paragraphs = Paragraphs(mqm)
        self._critical = [
            Lesson([segment], _CRITICAL)
            for pair in assessments.CRITICAL_PAIRS
            for segment in assessments.critical_errors(pair, "train").segments
        ]
        self._synced = list(map(_generated, curriculum.synced_twins()))
        self._generators = {
            name: Generator(translations, mix, seed)
            for name, (translations, mix, _) in curriculum.bodies_of_text(pairs, mqm).items()
        }

    def parts(self, number: int) -> dict[str, list[Lesson]]:
        rng = random.Random(f"{self._seed} {number}")

        def turn(name: str, rows: Sequence[Row]) -> list[Row]:
            return in_turn(rows, AMOUNTS[name], number, self._seed)

        cases = {
            "real errors": turn("real errors", self._strings.errors),
            "wrong senses": turn("wrong senses", self._strings.wrong_senses),
            "harmless": turn("harmless", self._strings.harmless),
            "shipped": self._strings.shipped(AMOUNTS["shipped"], rng),
        }
        raw = {
            "mqm": turn("mqm", self._mqm),
            "paragraphs": [
                Lesson(self._paragraphs.rivals(rng), _RATED) for _ in range(AMOUNTS["paragraphs"])
            ],
            "critical": turn("critical", self._critical),
            "synced": turn("synced", self._synced),
            "revised": [Lesson([segment], _REVISED) for segment in turn("revised", self._strings.revised)],
        }
        for name, own in cases.items():
            raw[name] = [_real(case, rng) for case in own]
        for name, generator in self._generators.items():
            raw[name] = list(map(_generated, generator.draw(AMOUNTS[name], rng.getrandbits(64))))
        parts = {name: curriculum.prepared(lessons) for name, lessons in raw.items()}
        return parts | {"post-edits": turn("post-edits", self.post_edits)}

    def lessons(self, number: int) -> list[Lesson]:
        return list(itertools.chain.from_iterable(self.parts(number).values()))

    def labelled_rows(self) -> np.ndarray:
        """Returns the hashes of the rows that the tagger must not be judged on."""
        groups = [lesson.segments for lesson in (*self.post_edits, *self._mqm, *self._critical)]
        groups += [case.segments for case in (*self._strings.errors, *self._strings.harmless)]
        return trained_on.hashes((s.source, s.translation) for segments in groups for s in segments)


def in_turn(rows: Sequence[Row], count: int, number: int, seed: int) -> list[Row]:
    """Returns the `count` rows of one draw. No row comes again before all have had their turn."""
    orders: dict[int, np.ndarray] = {}
    chosen = []
    for place in range(number * count, (number + 1) * count):
        lap, within = divmod(place, len(rows))
        if lap not in orders:
            orders[lap] = np.random.default_rng([seed, lap]).permutation(len(rows))
        chosen.append(rows[orders[lap][within]])
    return chosen


def _generated(twins: Sequence[Segment]) -> Lesson:
    # Chinese has no spaces, so a long source may be one word.
    is_short = all(
        len(text.split()) <= MOST_WORDS_OF_A_STRING for text in (twins[0].source, twins[0].translation)
    )
    return Lesson(twins, (_SHORT_STRING if is_short else _SENTENCE)._replace(error_shift=GENERATED_SHIFT))


def _real(case: Case, rng: random.Random) -> Lesson:
    treatment = _SHORT_STRING if case.is_short else _SENTENCE
    return Lesson(case.as_met(rng), treatment._replace(error_shift=_REAL_SHIFT))
