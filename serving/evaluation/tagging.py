"""Scores a tagger's records against whichever labels a corpus has."""

import dataclasses
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tqdm

from configs.reading import Reading
from corpora import trained_on
from corpora.correlation import pearson, spearman
from corpora.segments import Corpus, Tagged
from corpora.tagging import error_metrics, labels, word_metrics
from corpora.tagging.reading import read_corpus
from serving.clients.tagger import TaggerClient
from serving.evaluation.bootstrap import Columns, Judged, slices_by_size


@dataclasses.dataclass(frozen=True)
class LabelledCorpus:
    corpus: Corpus
    name: str
    unit: str = "segments"

    @classmethod
    def read(cls, name: str | Path, votes: str | None, reading: Reading) -> "LabelledCorpus":
        return cls(labels.with_labels(read_corpus(name, reading)), str(name))

    def __len__(self) -> int:
        return len(self.corpus.segments)

    def without(self, known: np.ndarray) -> "LabelledCorpus":
        new = ~np.isin(trained_on.hashes(self.corpus.texts), known)
        return dataclasses.replace(
            self, corpus=self.corpus.having(itertools.compress(self.corpus.segments, new))
        )

    def judge(self, client: TaggerClient, ignore_case: bool = False) -> Judged:
        return judge_records(*tag_and_label(client, self.corpus, ignore_case))

    def slices(self) -> Iterator[tuple[str, np.ndarray]]:
        return slices_by_size(
            "words", [len(text.split()) for text in self.corpus.translations], [0, 10, 20, 40]
        )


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
    """A tagger that has no `error_probability` is judged by its `hter` in that one's place."""
    segments, first = corpus.segments, records[0]
    alarms = [record.get("error_probability", record["hter"]) for record in records]
    pairs = {
        "hter": ([s.hter for s in segments], [record["hter"] for record in records]),
        "wrong": ([s.wrong for s in segments], alarms),
        "score": ([s.score for s in segments], alarms),
    }
    columns = {name: np.array(both, float).T for name, both in pairs.items() if set(both[0]) != {None}}
    for field in ("tags", "gap_tags", "source_tags"):
        if field in first and any(getattr(s, field) for s in segments):
            columns[field] = _confusion(records, corpus, field)
    if "tags" in columns:
        probability = np.concatenate(
            [r["bad_probability"] for r, s in zip(records, segments, strict=True) if s.tags]
        )
        row = np.repeat(np.arange(len(records)), corpus.word_counts)
        columns["residuals"] = word_metrics.segment_residuals(
            row, len(records), corpus.gold_tags, probability
        )
    if "spans" in first and any(s.errors for s in segments):
        both = zip(segments, records, strict=True)
        columns["spans"] = np.array(
            [(0, 0, 0) if s.errors is None else error_metrics.span_counts(s, r) for s, r in both]
        )
    columns["words"] = np.array([len(record["words"]) for record in records])
    return Judged(
        columns, _scores, lambda own: {"segments": len(own["words"]), "words": int(own["words"].sum())}
    )


def _confusion(records: Sequence[Any], corpus: Corpus, field: str) -> np.ndarray:
    gold = [getattr(segment, field) or b"" for segment in corpus.segments]
    tags = [tag == "BAD" for record, own in zip(records, gold, strict=True) if own for tag in record[field]]
    segment = np.repeat(np.arange(len(gold)), list(map(len, gold)))
    return word_metrics.segment_counts(
        segment, len(gold), np.frombuffer(b"".join(gold), np.int8), np.array(tags, bool)
    )


def _scores(columns: Columns) -> dict[str, float]:
    def known(name: str) -> np.ndarray:
        return columns[name][~np.isnan(columns[name][:, 0])].T

    scores: dict[str, float] = {}
    if "wrong" in columns:
        share, alarm = known("wrong")
        scores |= {
            "auc": error_metrics.auc(share >= 0.5, alarm),
            "caught": error_metrics.caught(share >= 0.5, alarm),
        }
    if "spans" in columns:
        scores["span_f1"] = word_metrics.overlap_f1(*columns["spans"].sum(axis=0))
    if "score" in columns:
        score, alarm = known("score")
        scores["score_spearman"] = spearman(score, -alarm)
    if "tags" in columns:
        counts = columns["tags"].sum(axis=0)
        scores |= {name: float(metric(counts)) for name, metric in word_metrics.TAG_METRICS.items()}
        scores["calibration_error"] = word_metrics.calibration_error(columns["residuals"].sum(axis=0), counts)
    if "hter" in columns:
        scores |= {"hter_pearson": pearson(*known("hter")), "hter_spearman": spearman(*known("hter"))}
    for side in ("gap", "source"):
        if f"{side}_tags" in columns:
            counts = columns[f"{side}_tags"].sum(axis=0)
            scores |= {
                f"{side}_{name}": float(word_metrics.TAG_METRICS[name](counts)) for name in ("f1_bad", "mcc")
            }
    return scores
