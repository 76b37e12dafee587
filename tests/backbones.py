"""Small, random encoders in Hugging Face's format, and a plain NumPy reading of them."""

import collections
import json
import re

import numpy as np
import safetensors.numpy
import scipy.special
import sentencepiece

from corpora.tagging.reading import EXAMPLE, read_corpus

WIDTH, INNER, HEADS, LAYERS = 32, 64, 2, 2


def write_backbone(folder, model_type="bert"):
    texts = [text for s in read_corpus(EXAMPLE).segments for text in (s.source, s.translation, s.post_edit)]
    if model_type == "bert":
        words = collections.Counter(re.findall(r"\w+", " ".join(texts)))
        letters = sorted(set("".join(texts)) - {" "} | {"字"})
        pieces = [
            "[PAD]",
            "[UNK]",
            "[CLS]",
            "[SEP]",
            *letters,
            *(f"##{piece}" for piece in [*letters, "en", "ung"]),
        ]
        pieces = list(dict.fromkeys([*pieces, *(word for word, _ in words.most_common(250))]))
        (folder / "vocab.txt").write_text("\n".join(pieces) + "\n")
    else:
        pieces = range(402)
        with (folder / "sentencepiece.bpe.model").open("wb") as stream:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=iter(texts),
                model_writer=stream,
                vocab_size=400,
                minloglevel=2,
                num_threads=1,
            )
    rng = np.random.default_rng(0)
    tables = {"word": len(pieces), "position": 66, "token_type": 2}
    weights = {
        f"embeddings.{name}_embeddings.weight": rng.normal(0, 1 if name == "word" else 0.2, (rows, WIDTH))
        for name, rows in tables.items()
    }
    norms = ["embeddings"]
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        shapes = {
            f"attention.{name}": (WIDTH, WIDTH)
            for name in ("self.query", "self.key", "self.value", "output.dense")
        }
        for name, shape in (
            shapes | {"intermediate.dense": (INNER, WIDTH), "output.dense": (WIDTH, INNER)}
        ).items():
            weights |= {
                f"{layer}.{name}.weight": rng.normal(0, 0.1, shape),
                f"{layer}.{name}.bias": rng.normal(0, 0.1, shape[0]),
            }
    for norm in norms:
        weights |= {
            f"{norm}.LayerNorm.weight": rng.normal(1, 0.1, WIDTH),
            f"{norm}.LayerNorm.bias": rng.normal(0, 0.1, WIDTH),
        }
    prefix = "" if model_type == "bert" else "roberta."
    safetensors.numpy.save_file(
        {prefix + k: v.astype(np.float32) for k, v in weights.items()}, folder / "model.safetensors"
    )
    config = {
        "model_type": model_type,
        "hidden_act": "gelu",
        "layer_norm_eps": 1e-12,
        "vocab_size": len(pieces),
    }
    config |= {"hidden_size": WIDTH, "intermediate_size": INNER, "num_attention_heads": HEADS}
    (folder / "config.json").write_text(
        json.dumps(config | {"num_hidden_layers": LAYERS, "max_position_embeddings": 66})
    )
    return folder


def encoded(folder, ids, positions):
    """Returns the top states of one sequence, as the BERT paper describes them."""
    weights = {
        k.removeprefix("roberta."): v
        for k, v in safetensors.numpy.load_file(folder / "model.safetensors").items()
    }

    def dense(name, inputs):
        return inputs @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(name, inputs):
        standard = (inputs - inputs.mean(axis=1, keepdims=True)) / inputs.std(axis=1, keepdims=True)
        return standard * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = {"word": ids, "position": positions, "token_type": [0]}
    states = norm(
        "embeddings", sum(weights[f"embeddings.{name}_embeddings.weight"][own] for name, own in rows.items())
    )
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        parts = (
            np.split(dense(f"{layer}.attention.self.{name}", states), HEADS, 1)
            for name in ("query", "key", "value")
        )
        heads = [
            scipy.special.softmax(q @ k.T / (WIDTH / HEADS) ** 0.5, axis=1) @ v
            for q, k, v in zip(*parts, strict=True)
        ]
        states = norm(
            f"{layer}.attention.output", states + dense(f"{layer}.attention.output.dense", np.hstack(heads))
        )
        inner = dense(f"{layer}.intermediate.dense", states)
        states = norm(
            f"{layer}.output", states + dense(f"{layer}.output.dense", inner * scipy.special.ndtr(inner))
        )
    return states
