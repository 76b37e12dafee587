"""A pretrained tagger's word tags and HTER on a sample of MLQE-PE's test20 sets.

usage: python -m benchmarks.preset_accuracy [MODEL [PAIR...]]
"""

import sys

import numpy as np

from benchmarks.common import print_table, with_mean
from corpora.tagging import word_metrics
from corpora.tagging.public.mlqe_pe import PAIRS, read_public
from serving import locations, opening
from serving.clients.tagger import TaggerClient
from serving.evaluation import tagging

SEGMENTS_A_PAIR = 300
SCORES = {
    "mcc": "MCC",
    "f1_mult": "F1-MULT",
    "gap_mcc": "gaps, MCC",
    "source_mcc": "source, MCC",
    "hter_pearson": "HTER, Pearson",
}


def row(tagger: TaggerClient, pair: str) -> list[object]:
    corpus = read_public(f"mlqe-pe/{pair}/test20").sample(SEGMENTS_A_PAIR, seed=0)
    records = list(tagger.tag_segments(corpus.segments, tokenized=True))
    scores = tagging.judge_records(records, corpus).scores()
    chances = np.concatenate([record["bad_probability"] for record in records])
    cuts = np.quantile(chances, np.linspace(0.02, 0.98, 97))
    best = max(
        float(word_metrics.mcc(word_metrics.confusion(corpus.gold_tags, chances > cut))) for cut in cuts
    )
    return [pair, *(scores[name] for name in SCORES), best]


def main(model: str = locations.DEFAULT_TAGGER, *pairs: str) -> None:
    tagger = opening.load(model, TaggerClient)
    header = ["", *SCORES.values(), "MCC at the pair's best threshold"]
    print_table("test20", header, with_mean(row(tagger, pair) for pair in pairs or PAIRS))


if __name__ == "__main__":
    main(*sys.argv[1:])
