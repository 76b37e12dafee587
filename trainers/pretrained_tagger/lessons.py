"""Turns labelled segments into the batches that a pretrained encoder trains on."""

import collections
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import scipy.special
import tensorflow as tf

from corpora.segments import Segment, split_at_spaces
from models.pretrained_tagger import PretrainedTagger
from models.pretrained_tagger.error_heads import ANY, MAJOR
from models.text.words import split_words

_MOST_RIVALS = 3
# A score of this many MQM points is halfway to the worst.
_HALF_POINTS = 5.0
TARGETS = ("word", "gap", "source_word", "hter", "word_errors", "source_errors", "errors")


class Treatment(NamedTuple):
    """How the labels of one corpus are learned.

    A shift is added to the logits in training only. It tells how much more the corpus was edited, or how many
    more errors it has, than the same text would in use, so that the model need not learn that.
    """

    edit_weight: float = 1.0
    edit_shift: float = 0.0
    error_shift: float = 0.0
    # Whether its scores are MQM points, negated. Other scores only order the rivals.
    in_points: bool = False
    # How far an opinion counts where there is a label too.
    opinion_share: float = 0.0
    # For text that nobody has post-edited: the share of its unmarked words that an editor would change. Which
    # ones is unknown. Calling them all OK would teach that a language without post-edits needs no editing.
    unmarked_edits: float = 0.0

    @property
    def is_generated(self) -> bool:
        return self.error_shift > 0


class Lesson(NamedTuple):
    """Tokenized rivals, which are trained on together and compared."""

    segments: Sequence[Segment]
    treatment: Treatment = Treatment()
    # Another model's probabilities for each segment, which stand in for the labels that it lacks.
    opinions: Sequence[np.ndarray] | None = None


def lessons_of(
    segments: Iterable[Segment], treatment: Treatment, rng: np.random.Generator
) -> Iterator[Lesson]:
    """Deals the rated translations of one source into a few lessons. Any other is a lesson alone."""
    rivals = collections.defaultdict(list)
    for segment in segments:
        if segment.score is None and segment.wrong is None:
            yield Lesson([segment], treatment)
        else:
            rivals[segment.source].append(segment)
    for own in rivals.values():
        for rows in np.array_split(rng.permutation(len(own)), math.ceil(len(own) / _MOST_RIVALS)):
            yield Lesson([own[row] for row in rows], treatment)


def dealt(opinions: Iterable[np.ndarray], lessons: Iterable[Lesson]) -> list[Lesson]:
    """Returns the lessons with an opinion for each of their segments, in order."""
    each = iter(opinions)
    return [one._replace(opinions=list(itertools.islice(each, len(one.segments)))) for one in lessons]


class Batch(NamedTuple):
    """B segments with N words and M source words, and their targets. NaN is unknown."""

    source: tf.Tensor  # [B]
    translation: tf.Tensor  # [B]
    word: tf.Tensor  # [N]
    gap: tf.Tensor  # [N + B]
    source_word: tf.Tensor  # [M]
    hter: tf.Tensor  # [B]
    word_errors: tf.Tensor  # [N, 2]
    source_errors: tf.Tensor  # [M, 2]
    errors: tf.Tensor  # [B, 2]
    worse: tf.Tensor  # [B, B, 2]: how surely the row's segment is worse than the column's, from 0 to 1
    edit_weight: tf.Tensor  # [B]
    edit_shift: tf.Tensor  # [B]
    error_shift: tf.Tensor  # [B]
    bad_share: tf.Tensor  # [B]: of a segment's words, where only that and some BAD ones are known

    @classmethod
    def of(cls, lessons: Sequence[Lesson]) -> "Batch":
        segments = [segment for lesson in lessons for segment in lesson.segments]
        treatments = [lesson.treatment for lesson in lessons for _ in lesson.segments]
        each = [own for lesson in lessons for own in _targets(lesson)]
        wrong, score = (np.array([getattr(s, name) for s in segments], float) for name in ("wrong", "score"))
        points = np.where([treatment.in_points for treatment in treatments], -score, np.nan)
        labels = {name: np.concatenate([own[name] for own in each]) for name in TARGETS}
        is_estimated = [treatment.unmarked_edits > 0 for treatment in treatments]
        targets = {
            **labels,
            "bad_share": np.where(is_estimated, labels["hter"], np.nan),
            "worse": _worse([len(lesson.segments) for lesson in lessons], wrong, score, points),
            "edit_weight": [treatment.edit_weight for treatment in treatments],
            "edit_shift": [treatment.edit_shift for treatment in treatments],
            "error_shift": [treatment.error_shift for treatment in treatments],
        }
        return cls(
            tf.constant([s.source for s in segments]),
            tf.constant([s.translation for s in segments]),
            **{name: tf.constant(values, tf.float32) for name, values in targets.items()},
        )


_SHAPES = {
    "word_errors": [None, 2],
    "source_errors": [None, 2],
    "errors": [None, 2],
    "worse": [None, None, 2],
}
BATCH_SPEC = Batch(
    *[tf.TensorSpec([None], tf.string)] * 2,
    *(tf.TensorSpec(_SHAPES.get(name, [None])) for name in Batch._fields[2:]),
)


def error_targets(segment: Segment, side: str) -> np.ndarray:
    """Returns [words, 2]: the share of raters who marked any error on each word, and a major one."""
    spans = np.array([word.span() for word in re.finditer("[^ ]+", getattr(segment, side))]).reshape(-1, 2)
    targets = np.zeros((len(spans), 2))
    if segment.errors is None:
        return targets + np.array([np.nan, 0.0 if segment.wrong == 0 else np.nan])
    for error in segment.errors:
        if error.side == side:
            targets[(spans[:, 0] < error.end) & (spans[:, 1] > error.start)] += error.share * np.array(
                [1, error.major]
            )
    if segment.unmarked == side:
        targets[targets == 0] = np.nan
    elif side == "source" and segment.errors and not targets.any():
        # Raters mark a mistranslation where it stands, and not the source words that it gets wrong.
        targets[:, ANY] = np.nan
    return np.minimum(targets, 1)


def _targets(lesson: Lesson) -> Iterator[dict[str, np.ndarray]]:
    """Yields each segment's TARGETS."""
    for number, segment in enumerate(lesson.segments):
        words, source_words = (len(split_at_spaces(text)) for text in (segment.translation, segment.source))
        points = -segment.score if lesson.treatment.in_points and segment.score is not None else np.nan
        labels = {
            "word": _tags(segment.tags, words),
            "gap": _tags(segment.gap_tags, words + 1),
            "source_word": _tags(segment.source_tags, source_words),
            "hter": np.array([segment.hter], float),
            "word_errors": error_targets(segment, "translation"),
            "source_errors": error_targets(segment, "source"),
            "errors": np.array([[points / (points + _HALF_POINTS), segment.wrong]], float),
        }
        if lesson.treatment.unmarked_edits:
            labels |= _estimated_edits(labels, lesson.treatment.unmarked_edits)
        yield (
            labels if lesson.opinions is None else _blended(labels, lesson.opinions[number], lesson.treatment)
        )


def _estimated_edits(labels: dict[str, np.ndarray], unmarked_edits: float) -> dict[str, np.ndarray]:
    is_marked = (labels["word"] == 1) | (labels["word_errors"][:, ANY] >= 0.5)
    marked = is_marked.sum() / max(len(is_marked), 1)
    return {
        "word": np.where(is_marked, 1.0, np.nan),
        "gap": np.full_like(labels["gap"], np.nan),
        "hter": np.array([marked + unmarked_edits * (1 - marked)]),
    }


def _blended(
    labels: dict[str, np.ndarray], opinion: np.ndarray, treatment: Treatment
) -> dict[str, np.ndarray]:
    parts = np.split(opinion.astype(float), np.cumsum([values.size for values in labels.values()])[:-1])
    blended = {}
    for (name, values), part in zip(labels.items(), parts, strict=True):
        shift = treatment.error_shift if name.endswith("errors") else treatment.edit_shift
        taught = scipy.special.expit(scipy.special.logit(part.reshape(values.shape)) + shift)
        blended[name] = np.where(
            np.isnan(values), taught, values + treatment.opinion_share * (taught - values)
        )
    return blended


def _tags(tags: bytes | None, size: int) -> np.ndarray:
    return np.full(size, np.nan) if tags is None else np.array(list(tags), float)


def _worse(sizes: Sequence[int], wrong: np.ndarray, score: np.ndarray, points: np.ndarray) -> np.ndarray:
    lesson = np.repeat(np.arange(len(sizes)), sizes)
    worse = np.zeros((len(lesson), len(lesson), 2))
    worse[..., MAJOR] = np.nan_to_num(wrong[:, None] - wrong)
    # In points, a difference of a minor error says less than one of a major.
    by_score = np.where(
        np.isnan(points[:, None]), np.sign(score - score[:, None]), (points[:, None] - points) / 3
    )
    worse[..., ANY] = np.where(np.isnan(by_score), worse[..., MAJOR], by_score)
    return np.clip(worse, 0, 1) * (lesson[:, None] == lesson)[..., None]


def epochs(tagger: PretrainedTagger, lessons: Sequence[Lesson]) -> Iterator[list[np.ndarray]]:
    """Yields the shuffled batches of one epoch after another, as numbers of lessons of like length."""
    counts = np.array([len(lesson.segments) for lesson in lessons])
    pieces = piece_counts(tagger, [segment for lesson in lessons for segment in lesson.segments])
    longest = np.maximum.reduceat(pieces, np.cumsum(counts) - counts)
    for epoch in itertools.count():
        rng = np.random.default_rng([tagger.settings.seed, epoch])
        batches: list[list[int]] = []
        room = 0
        # The noise mixes lessons of nearly the same length differently in each epoch.
        for row in np.argsort(-(longest + 2 * rng.random(len(longest)))).tolist():
            if counts[row] > room:
                batches.append([])
                room = tagger.settings.batch_pieces // longest[row]
            batches[-1].append(row)
            room -= counts[row]
        yield [np.array(batches[i]) for i in rng.permutation(len(batches))]


def piece_counts(tagger: PretrainedTagger, segments: Sequence[Segment]) -> np.ndarray:
    @tf.function(input_signature=[BATCH_SPEC.source] * 2, autograph=False)
    def count(*sides: tf.Tensor) -> tf.Tensor:
        return sum(tagger.cutter.cut(split_words(texts, tokenized=True)).lengths for texts in sides)

    parts = (segments[start : start + 1024] for start in range(0, len(segments), 1024))
    return np.concatenate(
        [
            count(tf.constant([s.source for s in part]), tf.constant([s.translation for s in part]))
            for part in parts
        ]
    )
