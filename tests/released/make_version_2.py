"""Writes version-2.tar.xz: tiny runs of format version 2, and the answers that they gave in float32.

It runs against commit 9cbac8e only, from an empty folder, with that checkout on PYTHONPATH.
All the text is model-written, and the ranker's crowd is simulated.
"""

import json
import os
import shutil
from pathlib import Path
from unittest import mock

import pandas as pd

import postedit
from corpora.ranking.simulation import Crowd, simulate
from corpora.tagging.reading import EXAMPLE, read_corpus
from export import saved_model
from tests.backbones import write_backbone
from tests.conftest import _example_with_errors

SEGMENTS = [
    ("Save the file before you close the window.", "Retten Sie die Akte, bevor Sie das Fenster schließen."),
    ("Print the page and then close the window.", "Drucken Sie"),
    ("3 of {count} items were copied", "已复制 {count} 项中的 3 项"),
    ("Cancel", ""),
]
TAGGERS = ["default", "paper", "pretrained"]
RANKERS = ["ranker", "ranker_with_hter", "paper_lstm", "paper_dnn"]


def train():
    Path("backbone").mkdir()
    write_backbone(Path("backbone"))
    postedit.train_tagger(EXAMPLE, "runs/default", iterations=2)
    postedit.train_tagger(EXAMPLE, "runs/paper", config="paper", iterations=2)
    rated = _example_with_errors(Path("rated.jsonl"), read_corpus(EXAMPLE).segments)
    tiny = {"backbone": "backbone", "start_from": "none", "layers": 2, "adapted_layers": 1, "lora_rank": 4}
    training = {"encoder_epochs": 20, "encoder_learning_rate": 0.005, "batch_pieces": 400, "iterations": 2}
    # So that it has an 8-bit encoder, as one of real size does.
    with mock.patch.object(saved_model, "LEAST_INT8_WIDTH", 0):
        postedit.train_tagger(rated, "runs/pretrained", config="encoder", bfloat16=False, **tiny, **training)
    crowd = simulate(read_corpus(EXAMPLE), Crowd(ranked_share=1.0, workers=12))
    postedit.train_ranker(crowd, "runs/ranker", epochs=3)
    postedit.train_ranker(crowd, "runs/ranker_with_hter", epochs=3, hter_from="runs/pretrained")
    for config in ("paper_lstm", "paper_dnn"):
        postedit.train_ranker(crowd, f"runs/{config}", config=config, epochs=3)


def main():
    train()
    os.environ["POSTEDIT_INT8"] = "0"
    trails = simulate(read_corpus(EXAMPLE), Crowd(4, ranked_share=0.0, workers=12), seed=1)
    trails.to_csv("runs/trails.csv", index=False)
    trails = pd.read_csv("runs/trails.csv", dtype=str, keep_default_na=False)
    answers = {"segments": SEGMENTS}
    for name in TAGGERS:
        answers[name] = postedit.load(f"runs/{name}").tag(*zip(*SEGMENTS, strict=True))
    for name in RANKERS:
        ranked = postedit.load(f"runs/{name}").rank(trails)
        answers[name] = ranked[["predicted_score", "predicted_rank"]].to_dict("list")
    Path("runs/answers.json").write_text(json.dumps(answers))
    # These name the machine and its folders.
    for logs in Path("runs").glob("*/logs"):
        shutil.rmtree(logs)
    for listed in Path("runs").glob("*/.data_files.json"):
        files = json.loads(listed.read_text())
        names = [Path(name).name for name in files["names"]]
        listed.write_text(json.dumps(files | {"names": names, "folder": "/gone"}))
    shutil.make_archive("version-2", "xztar", "runs")


if __name__ == "__main__":
    main()
