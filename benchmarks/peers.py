"""The peers' whole pipelines, from files to a saved model, each as a process that can be timed.

usage: python -m benchmarks.peers crfsuite|vw TRAIN DEV FOLDER
"""

import json
import pickle
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pycrfsuite

from benchmarks.python_features import Features
from corpora.segments import TAG_NAMES
from corpora.tagging import word_metrics
from corpora.tagging.reading import read_corpus

Items = list[list[str]]
Labelled = Iterable[tuple[Items, bytes]]
CRF_ITERATIONS = 100
VW_PASSES = 5


def train_crfsuite(sequences: Labelled, path: Path, penalty: float | None = 1.0) -> pycrfsuite.Tagger:
    """Fits by L-BFGS with an L2 `penalty` or, with None, by the passive-aggressive algorithm."""
    algorithm, settings = ("pa", {}) if penalty is None else ("lbfgs", {"c2": penalty})
    trainer = pycrfsuite.Trainer(algorithm, {**settings, "max_iterations": CRF_ITERATIONS}, verbose=False)
    for items, tags in sequences:
        trainer.append(items, [TAG_NAMES[tag] for tag in tags])
    trainer.train(str(path))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    return tagger


def tag_with_vw(sequences: Labelled, unseen: list[Items], path: Path) -> list[bool]:
    """Trains learning to search, with three previous tags and Hamming loss, and tags."""
    import vowpalwabbit

    def run(labelled: Labelled, *arguments: str) -> None:
        with path.with_suffix(".txt").open("w", encoding="utf-8") as stream:
            for items, tags in labelled:
                for item, tag in zip(items, tags, strict=True):
                    stream.write(f"{tag + 1} | {' '.join(item).replace(':', '_').replace('|', '_')}\n")
                stream.write("\n")
        vowpalwabbit.Workspace(arg_list=["--quiet", "-d", str(path.with_suffix(".txt")), *arguments]).finish()

    task = "--search 2 --search_task sequence --search_history_length 3 -b 20 --holdout_off -c"
    run(sequences, *task.split(), "--passes", str(VW_PASSES), "-f", str(path))
    run(
        ((items, bytes(len(items))) for items in unseen),
        "-t",
        "-i",
        str(path),
        "-p",
        str(path.with_suffix(".tags")),
    )
    return [label == "2" for label in path.with_suffix(".tags").read_text().split()]


def main(peer: str, train_name: str, dev_name: str, folder: str) -> None:
    train, dev = read_corpus(train_name), read_corpus(dev_name)
    features = Features(train)
    Path(folder, "features.pickle").write_bytes(pickle.dumps(features))
    sequences = ((features.of(s.source, s.translation, s.post_edit), s.tags or b"") for s in train.segments)
    unseen = [features.of(segment.source, segment.translation) for segment in dev.segments]
    if peer == "vw":
        tags = tag_with_vw(sequences, unseen, Path(folder, "vw"))
    else:
        tagger = train_crfsuite(sequences, Path(folder, "crfsuite"))
        tags = [name == "BAD" for items in unseen for name in tagger.tag(items)]
    gold = dev.gold_tags
    Path(folder, "metrics.json").write_text(
        json.dumps({"dev": word_metrics.tag_scores(gold, np.array(tags))})
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
