"""A simulated crowd that follows the workflow of the ranker's paper, on the text of a real corpus.

A version is a row of slots, one for each place where the translation or its post-edit has a word. Each
slot is right or wrong, so the simulation knows every version's true share of errors.
"""

import dataclasses
import math
import random
import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from configs.errors import UserError
from corpora.segments import Corpus, Segment
from corpora.tagging.labels import align

COLUMNS = (
    "sentence_id",
    "source",
    "translation_id",
    "parent_id",
    "text",
    "worker",
    "origin",
    "seconds",
    "peer_rating",
    "rank",
)


@dataclasses.dataclass(frozen=True)
class Crowd:
    """The defaults give the paper's proportions: 3.4 edits a sentence, and 474 of 1,758 sentences ranked."""

    sentences: int = 1758
    ranked_share: float = 474 / 1758
    workers: int = 60
    machines: int = 2
    rounds: int = 4
    # The chance that a sentence gets each round after the first.
    go_on: float = 0.9
    # The chance that a worker starts from a machine translation, without looking at other workers' edits.
    independent: float = 0.0
    # The share of words that a worker changes for taste, with no effect on quality.
    rewording: float = 0.0
    # The share of words that a worker with no skill at all would damage.
    slips: float = 0.25
    # Standard deviations, in stars and in share of wrong words.
    rating_noise: float = 0.8
    expert_noise: float = 0.05


class _Worker(NamedTuple):
    name: str
    skill: float  # The chance of mending an error. The unskilled also make more new ones.
    pace: float
    leniency: float


@dataclasses.dataclass
class _Version:
    words: list[str]
    wrong: list[bool]
    worker: str
    parent: int | None = None
    seconds: float | None = None
    ratings: list[int] = dataclasses.field(default_factory=list)

    @property
    def errors(self) -> float:
        return statistics.fmean(self.wrong)


def simulate(corpus: Corpus, crowd: Crowd, seed: int = 0) -> pd.DataFrame:
    """Returns TRAILS. A corpus with fewer segments than `crowd.sentences` gives one sentence a segment."""
    segments = [s for s in corpus.segments if s.translation.strip() and (s.post_edit or "").strip()]
    if not segments:
        raise UserError(f"{corpus.name}: has no post-edits. Add a .pe file or a post_edit column.")
    rng = random.Random(seed)
    segments = [
        segments[i] for i in sorted(rng.sample(range(len(segments)), min(crowd.sentences, len(segments))))
    ]
    ranked = set(rng.sample(range(len(segments)), math.ceil(crowd.ranked_share * len(segments) - 1e-9)))
    workers = [
        _Worker(f"simulated-{n:02}", rng.betavariate(2.5, 2), rng.lognormvariate(0, 0.4), rng.gauss(0, 0.3))
        for n in range(1, crowd.workers + 1)
    ]
    vocabulary = [word for segment in segments for word in _words(segment, segment.post_edit or "")]
    rows: list[tuple[object, ...]] = []
    for number, segment in enumerate(segments):
        versions = _Sentence(segment, crowd, vocabulary, rng).play(workers)
        rows += _rows(
            f"s{number + 1}", segment, versions, crowd.expert_noise if number in ranked else None, rng
        )
    return pd.DataFrame(rows, columns=COLUMNS, dtype=object).assign(simulated=True)


class _Sentence:
    def __init__(self, segment: Segment, crowd: Crowd, vocabulary: Sequence[str], rng: random.Random) -> None:
        self._crowd, self._vocabulary, self._rng = crowd, vocabulary, rng
        machine, good = _words(segment, segment.translation), _words(segment, segment.post_edit or "")
        slots = [
            ("" if i is None else machine[i], "" if j is None else good[j]) for i, j in align(machine, good)
        ]
        self._good = [word for _, word in slots]
        self._real = _Version(
            [word for word, _ in slots], [ours != right for ours, right in slots], "machine-1"
        )

    def play(self, workers: Sequence[_Worker]) -> list[_Version]:
        crowd, rng = self._crowd, self._rng
        versions = [self._real, *(self._other_machine(n) for n in range(2, crowd.machines + 1))]
        for worker in rng.sample(workers, min(crowd.rounds, len(workers))):
            seen = versions[: crowd.machines] if rng.random() < crowd.independent else versions
            opinions = [5 - 6 * v.errors + worker.leniency + rng.gauss(0, crowd.rating_noise) for v in seen]
            for version, opinion in zip(seen, opinions, strict=True):
                version.ratings.append(min(max(round(opinion), 1), 5))
            chosen = opinions.index(max(opinions))
            versions.append(self._edit(versions[chosen], chosen, worker))
            if rng.random() > crowd.go_on:
                break
        return versions

    def _other_machine(self, number: int) -> _Version:
        """Shares half of the real translation's errors, and makes about as many of its own."""
        version = self._mended(self._real, 0.5, f"machine-{number}")
        self._damage(version, self._rng.uniform(0, self._real.errors + 0.05), typos=False)
        self._reword(version)
        return version

    def _edit(self, parent: _Version, index: int, worker: _Worker) -> _Version:
        rng, careless = self._rng, (1 - worker.skill) ** 2
        version = self._mended(parent, worker.skill, worker.name)
        self._damage(version, self._crowd.slips * careless, typos=True)
        self._reword(version)
        spoken = [i for i, word in enumerate(version.words) if word]
        if spoken and rng.random() < 0.3 * careless:
            self._put(version, spoken[0], version.words[spoken[0]].lower())
        if spoken and rng.random() < 0.3 * careless:
            self._put(version, spoken[-1], version.words[spoken[-1]].rstrip(".!?。"))
        if len(spoken) > 4 and rng.random() < 0.15 * careless:
            for slot in spoken[rng.randrange(len(spoken) // 2, len(spoken)) :]:
                self._put(version, slot, "")
        changes = sum(ours != theirs for ours, theirs in zip(version.words, parent.words, strict=True))
        effort = (4 + 0.8 * len(spoken)) * (0.5 + worker.skill) + 4 * changes
        version.parent, version.seconds = index, round(effort * worker.pace * rng.lognormvariate(0, 0.3), 1)
        return version

    def _mended(self, parent: _Version, chance: float, worker: str) -> _Version:
        version = _Version(list(parent.words), list(parent.wrong), worker)
        for slot, wrong in enumerate(parent.wrong):
            if wrong and self._rng.random() < chance:
                self._put(version, slot, self._good[slot])
        return version

    def _damage(self, version: _Version, chance: float, typos: bool) -> None:
        rng = self._rng
        for slot, word in enumerate(version.words):
            if word and rng.random() < chance:
                at = rng.randrange(len(word))
                typo = word[:at] + word[at + 1 : at + 2] + word[at] + word[at + 2 :]
                other = rng.choice(self._vocabulary)
                self._put(
                    version, slot, rng.choice(["", other, f"{word} {other}", typo if typos else word[:-1]])
                )

    def _reword(self, version: _Version) -> None:
        for slot, word in enumerate(version.words[1:-1], start=1):
            if word and self._rng.random() < self._crowd.rewording:
                version.words[slot] = self._rng.choice(self._vocabulary)

    def _put(self, version: _Version, slot: int, word: str) -> None:
        if word != version.words[slot]:
            version.words[slot], version.wrong[slot] = word, word != self._good[slot]


def _rows(
    name: str, segment: Segment, versions: list[_Version], expert_noise: float | None, rng: random.Random
) -> Iterator[tuple[object, ...]]:
    texts = [_joiner(segment).join(filter(None, version.words)) for version in versions]
    # The expert sees only the text, and cannot tell small differences apart.
    grade = {
        t: round(25 * (v.errors + rng.gauss(0, expert_noise or 0)))
        for t, v in zip(texts, versions, strict=True)
    }
    grades = sorted(set(grade.values()))
    for number, (text, version) in enumerate(zip(texts, versions, strict=True), start=1):
        yield (
            name,
            segment.source,
            f"{name}-v{number}",
            None if version.parent is None else f"{name}-v{version.parent + 1}",
            text,
            version.worker,
            "machine" if version.parent is None else "simulated",
            version.seconds,
            round(statistics.fmean(version.ratings), 2) if version.ratings else None,
            None if expert_noise is None else grades.index(grade[text]) + 1,
        )


def _joiner(segment: Segment) -> str:
    """Text without spaces is edited by the character."""
    return " " if " " in f"{segment.translation.strip()}{(segment.post_edit or '').strip()}" else ""


def _words(segment: Segment, text: str) -> list[str]:
    return text.split() if _joiner(segment) else list(text.strip())
