"""Writes version-1.tar.xz: tiny runs of format version 1, and the answers that they gave.

It runs against commit 70b000b only, from an empty folder, with that checkout on PYTHONPATH.
All the text is model-written, and the ranker's crowd is simulated.
"""

import json
import shutil
from pathlib import Path

import keras
import keras_hub
import numpy as np
import pandas as pd
import sentencepiece
from corpora.reading import EXAMPLE, read_corpus
from corpora.simulation import Crowd, simulate

import postedit

SEGMENTS = [
    ("Save the file before you close the window.", "Retten Sie die Akte, bevor Sie das Fenster schließen."),
    ("Print the page and then close the window.", "Drucken Sie"),
    ("3 of {count} items were copied", "已复制 {count} 项中的 3 项"),
    ("Cancel", ""),
]


def write_backbone(folder):
    keras.utils.set_random_seed(0)
    backbone = keras_hub.models.XLMRobertaBackbone(402, 2, 2, 32, 64, max_sequence_length=64)
    backbone.set_weights([w + np.random.normal(0, 0.05, w.shape) for w in backbone.get_weights()])
    backbone.save_to_preset(folder)
    texts = [text for s in read_corpus(EXAMPLE).segments for text in (s.source, s.translation, s.post_edit)]
    with Path(folder, "sentencepiece.bpe.model").open("wb") as stream:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(texts), model_writer=stream, vocab_size=400, minloglevel=2, num_threads=1
        )


def main():
    write_backbone("backbone")
    postedit.train_tagger(EXAMPLE, "runs/default", iterations=2)
    postedit.train_tagger(EXAMPLE, "runs/paper", config="paper", iterations=2)
    tiny = {"backbone": "backbone", "start_from": "none", "layers": 2, "adapted_layers": 1, "lora_rank": 4}
    training = {"encoder_epochs": 20, "encoder_learning_rate": 0.005, "batch_pieces": 400, "iterations": 2}
    postedit.train_tagger(EXAMPLE, "runs/pretrained", config="encoder", bfloat16=False, **tiny, **training)
    crowd = simulate(read_corpus(EXAMPLE), Crowd(ranked_share=1.0, workers=12))
    postedit.train_ranker(crowd, "runs/ranker", epochs=3)
    postedit.train_ranker(crowd, "runs/ranker_with_hter", epochs=3, hter_from="runs/pretrained")

    trails = simulate(read_corpus(EXAMPLE), Crowd(4, ranked_share=0.0, workers=12), seed=1)
    trails.to_csv("runs/trails.csv", index=False)
    trails = pd.read_csv("runs/trails.csv", dtype=str, keep_default_na=False)
    answers = {"segments": SEGMENTS}
    for name in ("default", "paper", "pretrained"):
        answers[name] = postedit.load(f"runs/{name}").tag(*zip(*SEGMENTS, strict=True))
    for name in ("ranker", "ranker_with_hter"):
        ranked = postedit.load(f"runs/{name}").rank(trails)
        answers[name] = ranked[["predicted_score", "predicted_rank"]].to_dict("list")
    Path("runs/answers.json").write_text(json.dumps(answers))
    for logs in Path("runs").glob("*/logs"):
        shutil.rmtree(logs)  # Their names hold that of the machine.
    shutil.make_archive("version-1", "xztar", "runs")


if __name__ == "__main__":
    main()
