"""Scores a tagger's records against labels."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
import tqdm

from corpora.correlation import pearson, spearman
from corpora.tagging import labels, word_metrics
from corpora.tagging.segments import Corpus, Tagged
from serving.clients.tagger import TaggerClient
from serving.evaluation.bootstrap import Judged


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
        "hter_pearson": pearson(*hter),
        "hter_spearman": spearman(*hter),
        **{
            side + name: float(word_metrics.TAG_METRICS[name](own))
            for side, own in zip(sides, others, strict=True)
            for name in ("f1_bad", "mcc")
        },
    }
