"""Scores a model against labels, with bootstrap intervals and a paired test."""

import dataclasses
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import tqdm

from configs.errors import UserError
from corpora import labels, rank_metrics, word_metrics
from corpora.judgements import known_wins, tied_pairs
from corpora.segments import Corpus, Tagged
from corpora.trails import Sentence
from serving.ranker import RankerClient
from serving.tagger import TaggerClient

RESAMPLES = 1000
NO_JUDGEMENTS = "no version is judged better than another. Fill a rank or a score column, or give --votes."


@dataclasses.dataclass(frozen=True)
class Judged:
    """A row of counts for each segment or sentence. Any subset of the rows can be scored."""

    rows: np.ndarray
    score_rows: Callable[[np.ndarray], dict[str, float]]
    size_rows: Callable[[np.ndarray], dict[str, int]]

    def scores(self) -> dict[str, float]:
        return self.score_rows(self.rows)

    def sizes(self) -> dict[str, int]:
        return self.size_rows(self.rows)

    def where(self, rows: np.ndarray) -> "Judged":
        return dataclasses.replace(self, rows=self.rows[rows])


def tag_and_label(
    tagger: TaggerClient, corpus: Corpus, ignore_case: bool = False
) -> tuple[list[Tagged], Corpus]:
    """Returns the records of the segments that have labels, and those segments with all of their labels.

    Raw text is split by the tagger itself, so that the tags fit its words.
    """
    corpus = labels.with_labels(corpus)
    stream = tagger.tag_segments(corpus.segments, corpus.tokenized)
    records = list(tqdm.tqdm(stream, total=len(corpus.segments), unit="segment", delay=3, disable=None))
    words = {text: record["words"] for text, record in zip(corpus.translations, records, strict=True)}

    def split(texts: Sequence[str]) -> list[list[str]]:
        new = [text for text in dict.fromkeys(texts) if text not in words]
        words.update(zip(new, (record["words"] for record in tagger.tag([""] * len(new), new)), strict=True))
        return [words[text] for text in texts]

    return records, labels.labelled(corpus, split, ignore_case=ignore_case)


def judge_tagger(tagger: TaggerClient, corpus: Corpus) -> Judged:
    return judge_records(*tag_and_label(tagger, corpus))


def judge_records(records: Sequence[Tagged], corpus: Corpus) -> Judged:
    """Gaps and source words are scored too, where both the records and the corpus have their tags."""
    segment = np.repeat(np.arange(len(records)), corpus.word_counts)
    probability = np.concatenate([record["bad_probability"] for record in records])
    sides = [
        side
        for side in ("gap_", "source_")
        if f"{side}tags" in records[0] and any(getattr(s, f"{side}tags") for s in corpus.segments)
    ]
    columns = [
        *(_confusion(records, corpus, f"{side}tags") for side in ("", *sides)),
        word_metrics.segment_gaps(segment, len(records), corpus.gold_tags, probability),
        np.array([(s.hter, record["hter"]) for s, record in zip(corpus.segments, records, strict=True)]),
    ]
    return Judged(
        np.hstack(columns),
        functools.partial(_tagger_scores, sides),
        lambda rows: {"segments": len(rows), "words": int(rows[:, :4].sum())},
    )


def _confusion(records: Sequence[Any], corpus: Corpus, field: str) -> np.ndarray:
    gold = [getattr(segment, field) or b"" for segment in corpus.segments]
    tags = [tag == "BAD" for record, own in zip(records, gold, strict=True) if own for tag in record[field]]
    segment = np.repeat(np.arange(len(gold)), list(map(len, gold)))
    return word_metrics.segment_counts(
        segment, len(gold), np.frombuffer(b"".join(gold), np.int8), np.array(tags, bool)
    )


def _tagger_scores(sides: Sequence[str], rows: np.ndarray) -> dict[str, float]:
    counts, *others, gaps = np.split(rows.sum(axis=0)[:-2], 4 * np.arange(1, len(sides) + 2))
    hter = rows[:, -2:].T
    return {
        **{name: float(metric(counts)) for name, metric in word_metrics.TAG_METRICS.items()},
        "calibration_error": word_metrics.calibration_error(gaps, counts),
        "hter_pearson": word_metrics.pearson(*hter),
        "hter_spearman": word_metrics.spearman(*hter),
        **{
            side + name: float(word_metrics.TAG_METRICS[name](own))
            for side, own in zip(sides, others, strict=True)
            for name in ("f1_bad", "mcc")
        },
    }


def with_judgements(sentences: Sequence[Sentence], name: str) -> list[Sentence]:
    """Returns the sentences that have a judgement, be it a tie."""
    if not any(known_wins(sentence).any() for sentence in sentences):
        raise UserError(f"{name}: {NO_JUDGEMENTS}")
    return [sentence for sentence in sentences if known_wins(sentence).any() or tied_pairs(sentence)]


def judge_ranker(ranker: RankerClient, sentences: Sequence[Sentence]) -> Judged:
    predictions = zip(sentences, ranker.predict(sentences), strict=True)
    return ranker_counts([rank_metrics.sentence_counts(s, p.preference, p.rank) for s, p in predictions])


def ranker_counts(rows: Sequence[np.ndarray]) -> Judged:
    return Judged(
        np.array(rows),
        lambda r: rank_metrics.scores(r.sum(axis=0)),
        lambda r: rank_metrics.sizes(r.sum(axis=0)),
    )


def report(names: Sequence[str], judged: Sequence[Judged]) -> dict[str, Any]:
    """Returns each model's scores with intervals and, for two models, the second's minus the first's."""
    scores, draws = [one.scores() for one in judged], [resampled(one) for one in judged]

    def estimate(value: float, resamples: np.ndarray) -> dict[str, float]:
        return dict(zip(("value", "low", "high"), (value, *interval(resamples)), strict=True))

    models = [
        {"model": name, "scores": {key: estimate(own[key], drawn[key]) for key in own}}
        for name, own, drawn in zip(names, scores, draws, strict=True)
    ]
    result: dict[str, Any] = {"size": judged[0].sizes(), "resamples": RESAMPLES, "models": models}
    if len(judged) == 2:
        gaps = {key: draws[1][key] - draws[0][key] for key in scores[0] if key in scores[1]}
        result["difference"] = {
            key: estimate(scores[1][key] - scores[0][key], gap) | {"p": p_value(gap)}
            for key, gap in gaps.items()
        }
    return result


def resampled(judged: Judged, seed: int = 0) -> dict[str, np.ndarray]:
    """Returns each score on RESAMPLES draws of the rows. The draws depend on the seed and the size alone."""
    draws = [judged.where(rows).scores() for rows in _draws(len(judged.rows), seed)]
    return {name: np.array([draw[name] for draw in draws]) for name in draws[0]}


def interval(draws: np.ndarray) -> tuple[float, float]:
    """The central 95% of the draws on which the score is defined."""
    defined = draws[~np.isnan(draws)]
    low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (np.nan, np.nan)
    return float(low), float(high)


def p_value(differences: np.ndarray) -> float:
    """The two-sided paired bootstrap test, from the differences of two models on the same draws."""
    defined = differences[~np.isnan(differences)]
    return min(1.0, 2 * (min(int((defined <= 0).sum()), int((defined >= 0).sum())) + 1) / (len(defined) + 1))


def _draws(size: int, seed: int) -> Iterator[np.ndarray]:
    rng = np.random.default_rng(seed)
    return (rng.integers(size, size=size) for _ in range(RESAMPLES))
