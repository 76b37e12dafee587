"""The default tagger against a tuned CRF with 43 features: on WMT16, on parts of it, and on MLQE-PE.

usage: python -m benchmarks.tagger_accuracy
"""

from collections.abc import Sequence

from benchmarks import crf
from benchmarks.common import data, print_table
from configs.tagger import NAMED
from corpora.segments import Corpus
from corpora.tagging.public.mlqe_pe import PAIRS
from corpora.tagging.reading import read_corpus
from export.signatures import LiveModel
from serving.clients.tagger import TaggerClient
from serving.evaluation import tagging
from trainers.tagger import fit
from trainers.tagging.preparation import prepare

SIZES = (300, 2000)


def row(name: str, train: Corpus, dev: Corpus | None, test: Corpus, crf_metric: str) -> Sequence[object]:
    """The CRF is tuned for the metric that its corpus is judged by. The tagger's settings never change."""
    train, [dev] = prepare([train], [dev] if dev else [], NAMED["default"])
    client = TaggerClient(LiveModel(fit(train, [dev], NAMED["default"])[0]))
    ours = tagging.judge_tagger(client, test).scores()
    theirs = crf.scores([train, dev, test], crf.RICH, crf_metric)["tuned"][1]
    return [
        name,
        theirs["f1_mult"],
        ours["f1_mult"],
        theirs["mcc"],
        ours["mcc"],
        ours["calibration_error"],
        ours["hter_pearson"],
    ]


def main() -> None:
    header = ["", "CRF F1-MULT", "F1-MULT", "CRF MCC", "MCC", "calibration error", "HTER, Pearson"]
    train, dev, test = (read_corpus(data(f"wmt16-en-de/{name}")) for name in ("train", "dev", "rebuilt-test"))
    parts = [
        ("all, with dev", train, dev),
        *((f"first {n:,}, no dev", train.having(train.segments[:n]), None) for n in SIZES),
    ]
    print_table("WMT16, rebuilt-test", header, (row(*part, test, "f1_mult") for part in parts))
    pairs = (
        (pair, *(read_corpus(f"mlqe-pe/{pair}/{split}") for split in ("train", "dev", "test20")))
        for pair in PAIRS
    )
    print_table("MLQE-PE, test20", header, (row(*pair, "mcc") for pair in pairs))  # type: ignore[call-arg, arg-type]


if __name__ == "__main__":
    main()
