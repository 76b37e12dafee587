"""What the shipped taggers learn from, in which amounts, and the dev sets that they are tuned on."""

import dataclasses
import itertools
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import scipy.special

from corpora.segments import Corpus, Segment
from corpora.tagging import labels
from corpora.tagging.public import mlqe_pe
from corpora.tagging.respacing import as_typed, resplit
from models.text.words import split_texts
from trainers.material import assessments, interface, parallel, rated
from trainers.material.generated import counterparts, marking, mixes
from trainers.material.generated.generator import Generator, Mix
from trainers.material.generated.marking import Pair
from trainers.material.parallel import Translations
from trainers.pretrained_tagger.lessons import Lesson, Treatment, lessons_of


class Round(NamedTuple):
    """One pass of training at a `size` of 1. The next goes on from its weights, on a new draw of text."""

    steps: int
    learning_rate: float
    # Over the labelled corpora.
    passes: Mapping[str, float]
    # The numbers of generated twins.
    twins: Mapping[str, int]


ROUNDS = (
    Round(
        2000,
        0.0007,
        {"post-edits": 0.33, "mqm": 0.07, "critical": 0.12, "synced": 0.06},
        {"interface": 15_000, "glossary": 2_500, "everyday": 4_000, "medical": 1_000, "edited": 2_000},
    ),
    Round(
        1900,
        0.0005,
        {"post-edits": 0.25, "mqm": 0.025, "critical": 0.11, "synced": 0.02},
        {
            "interface": 3_500,
            "glossary": 800,
            "grammar": 1_300,
            "everyday": 1_500,
            "medical": 700,
            "edited": 2_300,
        },
    ),
)
# The small tagger's only round.
DISTILLATION = Round(
    4000,
    0.001,
    {"post-edits": 0.28, "mqm": 0.035, "critical": 0.06, "synced": 0.02},
    {
        "interface": 6_000,
        "glossary": 1_300,
        "grammar": 900,
        "everyday": 1_700,
        "medical": 500,
        "edited": 1_600,
    },
)
# The share of post-edits that are split as raw text, and not as Moses split them.
_RAW_SHARE = 0.4
# Half of the generated text is wrong, against perhaps a seventh of what users have doubts about.
GENERATED_SHIFT = 1.8
_RATED = Treatment(in_points=True)
# Raters of critical errors pass over the merely major ones.
CRITICAL = Treatment(error_shift=-0.7)
# Editors find more to change in real sentences than the one error that was put in.
_SENTENCES = Treatment(edit_weight=0.1, edit_shift=-1.5, error_shift=GENERATED_SHIFT)
_STRINGS = Treatment(edit_weight=0.3, error_shift=GENERATED_SHIFT)
# A longer string counts as a sentence, or the model would learn that no text about software needs editing.
MOST_WORDS_OF_A_STRING = 4
_GRAMMAR = _SENTENCES._replace(edit_weight=0.5)
_log = logging.getLogger("postedit")


def lessons(amounts: Round, size: float, seed: int, pairs: Sequence[str] = mlqe_pe.PAIRS) -> list[Lesson]:
    """Returns one pass of training. Of MLQE-PE, it holds the given `pairs`."""
    rng = np.random.default_rng(seed)
    mqm = rated.read_rated()["train"]
    parts = {
        "post-edits": post_edits(pairs, size * amounts.passes["post-edits"], rng),
        "mqm": _mqm(mqm, size * amounts.passes["mqm"], rng),
        "critical": _critical(size * amounts.passes["critical"], rng),
        "synced": _twins(_passes(list(synced_twins()), size * amounts.passes["synced"], rng), _SENTENCES),
    }
    bodies = bodies_of_text(pairs, mqm)
    for name, count in amounts.twins.items():
        translations, mix, treatment = bodies[name]
        twins = itertools.islice(Generator(translations, mix, seed), round(size * count))
        parts[name] = _twins(list(twins), treatment)
    for name, own in parts.items():
        _log.info("%s: %d segments.", name, sum(len(lesson.segments) for lesson in own))
    return [lesson for own in parts.values() for lesson in own]


def bodies_of_text(
    pairs: Sequence[str], mqm: Sequence[Corpus]
) -> dict[str, tuple[Translations, Mix, Treatment]]:
    """Returns what twins are generated from, and how."""
    strings = interface.strings(*interface.TRAINING_PROJECTS)
    everyday, medical, edited = parallel.tatoeba(), parallel.tico_19(), _correct_sentences(pairs, mqm)
    return {
        "interface": (strings, mixes.INTERFACE, _STRINGS),
        "glossary": (_glossaries([everyday, medical, edited]), mixes.GLOSSARY, _STRINGS),
        "grammar": (strings, mixes.GRAMMAR, _GRAMMAR),
        "everyday": (everyday, mixes.SENTENCES._replace(longer=0.3), _SENTENCES),
        "medical": (medical, mixes.SENTENCES._replace(without_english=0.2), _SENTENCES),
        "edited": (edited, mixes.SENTENCES._replace(longer=0.06), _SENTENCES),
    }


def prepared(raw: Sequence[Lesson]) -> list[Lesson]:
    """Tokenizes lessons of raw text, and derives tags from their post-edits."""
    segments = _tokenized(segment for lesson in raw for segment in lesson.segments)
    return _regrouped(raw, list(map(_with_tags, segments)))


def _passes(rows: Sequence, passes: float, rng: np.random.Generator) -> list:
    return [rows[i] for i in np.resize(rng.permutation(len(rows)), round(passes * len(rows))).tolist()]


def _tokenized(segments: Iterable[Segment]) -> Sequence[Segment]:
    return labels.tokenized(Corpus("", list(segments), False), split_texts).segments


def post_edits(pairs: Sequence[str], passes: float, rng: np.random.Generator) -> list[Lesson]:
    found = []
    for pair in pairs:
        train, dev = (assessments.assessed(pair, split) for split in ("train", "dev"))
        # The training sets of en-zh and ro-en were edited far more heavily than the rest of their text.
        shift = float(np.subtract(*(scipy.special.logit(part.gold_tags.mean()) for part in (train, dev))))
        segments = _passes(train.segments, passes, rng)
        segments = [segments[i] for i in rng.permutation(len(segments))]
        raw = round(_RAW_SHARE * len(segments))
        segments = [*resplit(segments[:raw], split_texts), *segments[raw:]]
        found += [Lesson([segment], _RATED._replace(edit_shift=shift)) for segment in segments]
    return found


def _mqm(corpora: Sequence[Corpus], passes: float, rng: np.random.Generator) -> list[Lesson]:
    """The larger sets are all Chinese or German news, and get fewer passes than the others."""
    found = []
    for corpus in corpora:
        own = min((5_000 / len(corpus.segments)) ** 0.5, 1.3) * passes
        dealt = list(lessons_of(corpus.segments, _RATED, rng))
        dealt = [lesson for lesson in _passes(dealt, own, rng) if all(s.translation for s in lesson.segments)]
        found += prepared(dealt)
    return found


def _critical(passes: float, rng: np.random.Generator) -> list[Lesson]:
    segments = [
        s for pair in assessments.CRITICAL_PAIRS for s in assessments.critical_errors(pair, "train").segments
    ]
    return [Lesson([segment], CRITICAL) for segment in _tokenized(_passes(segments, passes, rng))]


def synced_twins() -> Iterator[tuple[Segment, Segment]]:
    for source, right, wrong in parallel.synced():
        if right != wrong:
            yield (
                marking.correct(Pair(source, right)),
                marking.mistranslated("synced", source, wrong, right, None),
            )


def _correct_sentences(pairs: Sequence[str], mqm: Sequence[Corpus]) -> Translations:
    """Returns post-edits of translations that were fair already, and what raters found no fault with."""
    found: Translations = {}

    def add(pair: str, source: str, translation: str) -> None:
        first, second = pair.split("-")
        english, other = (source, translation) if first == "en" else (translation, source)
        if len(english) < 330:
            found.setdefault(second if first == "en" else first, {})[english.strip()] = other.strip()

    for pair in pairs:
        for segment in assessments.assessed(pair, "train").segments:
            if segment.post_edit and (segment.wrong or 0) < 0.3:
                add(pair, as_typed(segment.source), as_typed(segment.post_edit))
    for corpus in mqm:
        for segment in corpus.segments:
            if not segment.wrong and (segment.score or 0) >= -1 and segment.translation.strip():
                add(corpus.name.partition("/")[2], segment.source, segment.translation)
    return found


def _glossaries(bodies: Sequence[Translations]) -> Translations:
    found = {
        f"{language} {number}": counterparts.word_pairs(own)
        for number, body in enumerate(bodies)
        for language, own in body.items()
    }
    return {language: own for language, own in found.items() if len(own) >= 40}


def _twins(twins: Sequence[Sequence[Segment]], treatment: Treatment) -> list[Lesson]:
    return prepared([Lesson(own, _treated(own[0], treatment)) for own in twins])


def _treated(correct: Segment, treatment: Treatment) -> Treatment:
    is_sentence = treatment == _STRINGS and len(correct.source.split()) > MOST_WORDS_OF_A_STRING
    return _SENTENCES if is_sentence else treatment


def _with_tags(segment: Segment) -> Segment:
    """A generated error needs no search for shifts, so its HTER is the share of BAD words and gaps."""
    if segment.post_edit is None:
        return segment
    words, right = labels.at_spaces([segment.translation, segment.post_edit])
    same = (bytes(len(words)), bytes(len(words) + 1))
    tags, gaps = same if words == right else labels.word_and_gap_tags(words, right)
    edits = sum(tags) + max(len(right) - len(words), 0)
    return dataclasses.replace(segment, tags=tags, gap_tags=gaps, hter=min(edits / max(len(right), 1), 1.0))


def _regrouped(like: Sequence[Lesson], segments: Sequence[Segment]) -> list[Lesson]:
    each = iter(segments)
    return [lesson._replace(segments=[next(each) for _ in lesson.segments]) for lesson in like]
