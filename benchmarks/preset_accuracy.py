"""A pretrained tagger on MLQE-PE's test20 sets: as published, as raw text, and on gross failures.

usage: python -m benchmarks.preset_accuracy [MODEL [PAIR...]]

With PAIRs, it gives only the first table, for those pairs.
"""

import sys
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.common import print_table
from corpora.tagging import labels
from corpora.tagging.public.mlqe_pe import PAIRS, read_public
from corpora.tagging.respacing import as_typed
from corpora.tagging.segments import Corpus, Segment, Tagged
from models.text.words import split_texts
from serving import locations, opening
from serving.clients.tagger import TaggerClient
from serving.evaluation import tagging

SCORES = {
    **{"mcc": "MCC", "f1_mult": "F1-MULT", "gap_mcc": "gaps, MCC", "source_mcc": "source, MCC"},
    **{"hter_pearson": "HTER, Pearson", "calibration_error": "calibration error"},
}
RAW_SEGMENTS, GROSS_SEGMENTS = 300, 150


def with_mean(rows: Iterator[list]) -> Iterator[Sequence[object]]:
    seen = []
    for row in rows:
        seen.append(row[1:])
        yield row
    yield ["mean", *np.mean(seen, axis=0).tolist()]


def raw_row(tagger: TaggerClient, corpus: Corpus, records: Sequence[Tagged]) -> list[float]:
    """The raw form's tags and HTER are derived anew, from its own words."""
    part = corpus.having(corpus.segments[:RAW_SEGMENTS])
    typed = [
        Segment(s.id, as_typed(s.source), as_typed(s.translation), as_typed(s.post_edit or ""))
        for s in part.segments
    ]
    raw = tagging.judge_tagger(
        tagger, labels.labelled(Corpus(corpus.name, typed, False), split_texts)
    ).scores()
    moses = tagging.judge_records(records[:RAW_SEGMENTS], part).scores()
    return [scores[name] for name in ("mcc", "hter_pearson") for scores in (moses, raw)]


def gross_row(tagger: TaggerClient, corpus: Corpus) -> list[float]:
    """Returns how often each failure scores worse than the post-edit, and the latter's share of OK."""
    segments = corpus.sample(GROSS_SEGMENTS, seed=0).segments
    sources, edits = [s.source for s in segments], [(s.post_edit or "").split() for s in segments]
    texts = [edits, [s.split() for s in sources], [e[: len(e) // 2] for e in edits], edits[1:] + edits[:1]]
    answers = [
        tagger.tag(map(as_typed, sources), (as_typed(" ".join(words)) for words in kind)) for kind in texts
    ]
    good, *failures = (np.array([record["hter"] for record in records]) for records in answers)
    clean = np.mean([tag == "OK" for record in answers[0] for tag in record["tags"]])
    return [*(float(np.mean(failure > good)) for failure in failures), float(clean)]


def main(model: str = locations.DEFAULT_TAGGER, *pairs: str) -> None:
    tagger = opening.load(model)
    corpora = {pair: read_public(f"mlqe-pe/{pair}/test20") for pair in pairs or PAIRS}
    records = {pair: list(tagger.tag_segments(corpus.segments, True)) for pair, corpus in corpora.items()}
    scores = {pair: tagging.judge_records(records[pair], corpora[pair]).scores() for pair in corpora}
    print_table(
        "test20", ["", *SCORES.values()], with_mean([p, *map(s.get, SCORES)] for p, s in scores.items())
    )
    if not pairs:
        header = ["", "copied", "truncated", "unrelated", "post-edits' words tagged OK"]
        print_table("Gross failures", header, with_mean([p, *gross_row(tagger, corpora[p])] for p in PAIRS))
        header = ["", "MCC, Moses", "MCC, raw", "Pearson, Moses", "Pearson, raw"]
        print_table(
            "Raw text", header, with_mean([p, *raw_row(tagger, corpora[p], records[p])] for p in PAIRS)
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
