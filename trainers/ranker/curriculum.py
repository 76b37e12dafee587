"""What the shipped rankers learn from."""

import collections
import functools
import itertools
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from corpora.ranking import trails
from corpora.ranking.simulation import Crowd, simulate
from corpora.segments import Corpus, Segment, detokenised
from corpora.splits import sample
from corpora.tagging.public import mlqe_pe
from trainers.material import interface, rated
from trainers.material.generated import mixes
from trainers.material.generated.generator import Generator
from trainers.material.mishaps import mishaps

# Real histories differ, so a ranker meets several kinds: the paper's workflow, many separate edits of
# one translation, competing translations with few edits, and long chains. In some, edits often do harm.
SHAPES = (
    {"machines": 2, "rounds": 4, "rewording": 0.03},
    {"machines": 1, "rounds": 12, "go_on": 0.95, "independent": 1.0, "rewording": 0.05, "slips": 1.0},
    {"machines": 4, "rounds": 8, "go_on": 0.8, "independent": 1.0, "rewording": 0.2, "rating_noise": 3.0},
    {"machines": 1, "rounds": 6, "go_on": 0.7, "rating_noise": 2.0, "slips": 0.6},
)
# The `document_id` of the sentences that people judged.
RATED = "mqm"
_MOST_RIVALS = 10
# Each sentence draws one of these shares.
_FROM_SCRATCH = (0.0, 1 / 3, 2 / 3)


def joined(frames: Iterable[pd.DataFrame]) -> trails.Trails:
    """No shipped ranker learns from times or ratings, which only the simulation has."""
    parts = []
    for number, frame in enumerate(frames):
        ids = frame.filter(["sentence_id", "translation_id", "parent_id"])
        parts.append(frame.assign(**ids.map(f"{number}-{{}}".format, na_action="ignore")))
    return trails.from_frame(pd.concat(parts, ignore_index=True).assign(seconds=None, peer_rating=None))


def crowds(split: str, sentences: int) -> Iterator[pd.DataFrame]:
    """Yields a simulated crowd of each shape, with that many sentences, for each pair of MLQE-PE."""
    for seed, (pair, shape) in enumerate(itertools.product(mlqe_pe.PAIRS, SHAPES)):
        crowd = Crowd(sentences, ranked_share=1.0, expert_noise=0.15, **shape)  # type: ignore[arg-type]
        yield simulate(_edited(pair, split), crowd, seed)


def with_human_roots(crowd: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Presents some edits as translations from scratch.

    Every root of a simulated crowd is a machine's. A ranker would learn that any edit beats any root.
    """
    rng, sentence = np.random.default_rng(seed), pd.factorize(crowd.sentence_id)[0]
    share = rng.choice(_FROM_SCRATCH, sentence.max() + 1)[sentence]
    return crowd.assign(parent_id=crowd.parent_id.where(rng.random(len(crowd)) >= share, None))


def harmed_sentences(split: str, count: int) -> pd.DataFrame:
    translations: dict[str, dict[str, str]] = collections.defaultdict(dict)
    for pair in mlqe_pe.PAIRS:
        first, second = pair.split("-")
        for segment in _edited(pair, split).segments:
            texts = segment.source, segment.post_edit or ""
            english, other = texts if first == "en" else texts[::-1]
            translations[second if first == "en" else first][english] = other
    return mishaps(itertools.islice(Generator(translations, mixes.SENTENCES, seed=0), count), seed=0)


def harmed_strings(count: int) -> pd.DataFrame:
    strings = interface.dev_strings()
    return mishaps(itertools.islice(Generator(strings, mixes.INTERFACE, seed=2), count), seed=1)


def rated_rivals(sources: int) -> Iterator[pd.DataFrame]:
    """Yields the rivals of that many sources from each MQM set. They have no history and no workers."""
    held_out, rng = rated.read_rated(), np.random.default_rng(0)
    rivals: dict[str, dict[str, list[Segment]]] = collections.defaultdict(
        lambda: collections.defaultdict(list)
    )
    for corpus in (*held_out["dev"], *held_out["test"]):
        for segment in corpus.segments:
            rivals[corpus.name][segment.source].append(segment)
    for own in rivals.values():
        told_apart = [group for group in own.values() if len({segment.score for segment in group}) > 1]
        yield pd.DataFrame(
            {"sentence_id": number, "source": s.source, "text": s.translation, "score": s.score}
            for number, group in enumerate(sample(told_apart, sources, seed=0))
            for s in (group[i] for i in rng.permutation(len(group))[:_MOST_RIVALS])
        ).assign(parent_id=None, document_id=RATED)


@functools.cache
def _edited(pair: str, split: str) -> Corpus:
    read = mlqe_pe.read_public(f"mlqe-pe/{pair}/{split}")
    texts = ((s.id, *map(detokenised, (s.source, s.translation, s.post_edit or ""))) for s in read.segments)
    return read.having(Segment(*fields) for fields in texts)  # type: ignore[arg-type]
