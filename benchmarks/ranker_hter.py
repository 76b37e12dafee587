"""What the shipped tagger's predicted HTER adds to the ranker, as one more step feature.

usage: python -m benchmarks.ranker_hter
"""

from collections.abc import Iterator

import numpy as np

from benchmarks import rankers
from benchmarks.common import print_table
from benchmarks.ranker_accuracy import accuracy_draws, cell, cross_validate
from configs.ranker import NAMED
from corpora.ranking import judgements
from serving import locations, opening
from serving.clients.tagger import TaggerClient
from trainers.ranker import fitting

# Tagging is most of the time. Only zaidan has more.
SENTENCES = 600


def column(dataset: rankers.Dataset, tagger: TaggerClient) -> Iterator[str]:
    """Only the steps of judged trails are tagged, since no other is read."""
    sentences, config = dataset.sentences, NAMED["default"]
    described = fitting.describe_all(sentences, config)
    judged = np.concatenate([(wins | wins.T).any(axis=0) for wins in map(judgements.known_wins, sentences)])
    steps = np.unique(described["trail"][judged][described["mask"][judged]])
    texts = [(sentence.source, text) for sentence in sentences for text in sentence.text]
    distinct = sorted({texts[step] for step in steps})
    records = tagger.tag([source for source, _ in distinct], [text for _, text in distinct])
    predicted = {pair: record["hter"] for pair, record in zip(distinct, records, strict=True)}
    hter = np.array([predicted.get(pair, np.nan) for pair in texts], np.float32)
    widened = described | {"features": np.column_stack([described["features"], hter])}
    without, with_hter = (
        accuracy_draws(dataset, cross_validate(dataset, rankers.siamese(sentences, config, features)))
        for features in (described, widened)
    )
    yield from (
        cell(*without),
        cell(*with_hter),
        cell(with_hter[0] - without[0], with_hter[1] - without[1], "+"),
    )


def main() -> None:
    tagger = opening.load(locations.DEFAULT_TAGGER)
    real = (
        d._replace(sentences=d.sentences[:SENTENCES]) for d in rankers.datasets() if d.name != "simulated"
    )
    rows = ([dataset.name, *column(dataset, tagger)] for dataset in real)
    print_table("Pairwise accuracy, with 95% intervals", ["", "`default`", "with HTER", "difference"], rows)


if __name__ == "__main__":
    main()
