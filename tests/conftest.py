"""Small runs that the whole suite shares, trained once on the model-written example corpus."""

import importlib
import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import hypothesis
import numpy as np
import pytest

import postedit
from configs.command_line import quiet_tensorflow
from corpora.ranking.simulation import Crowd, simulate
from corpora.tables import write_table
from corpora.tagging.reading import EXAMPLE, read_corpus

quiet_tensorflow()
hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None
)
hypothesis.settings.load_profile("seeded")
ROOT = Path(__file__).parents[1]
os.environ["PYTHONPATH"] = str(ROOT)


@pytest.fixture(scope="session")
def crowd_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("crowd") / "crowd.csv"
    write_table(simulate(read_corpus(EXAMPLE), Crowd(ranked_share=1.0, workers=12)), path)
    return path


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """Returns the settings that put a small, random XLM-RoBERTa in the place of the real one."""
    import keras
    import keras_hub
    import sentencepiece

    folder = tmp_path_factory.mktemp("backbone")
    keras.utils.set_random_seed(0)
    backbone = keras_hub.models.XLMRobertaBackbone(402, 2, 2, 32, 64, max_sequence_length=64)
    backbone.set_weights([w + np.random.normal(0, 0.05, w.shape) for w in backbone.get_weights()])
    backbone.save_to_preset(str(folder))
    texts = [text for s in read_corpus(EXAMPLE).segments for text in (s.source, s.translation, s.post_edit)]
    with (folder / "sentencepiece.bpe.model").open("wb") as stream:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(texts), model_writer=stream, vocab_size=400, minloglevel=2, num_threads=1
        )
    sizes = {"layers": 2, "adapted_layers": 1, "lora_rank": 4}
    return {"backbone": str(folder), "start_from": "none", "bfloat16": False, **sizes}


@pytest.fixture(scope="session")
def runs(tmp_path_factory, crowd_file, request):
    """Returns the RUN folder of a name, and trains it the first time."""
    folder = tmp_path_factory.mktemp("runs")
    trainers = {
        "tagger": lambda out: postedit.train_tagger(EXAMPLE, out, iterations=2),
        "paper": lambda out: postedit.train_tagger(EXAMPLE, out, config="paper", iterations=3),
        "encoder": lambda out: postedit.train_tagger(
            EXAMPLE,
            out,
            config="encoder",
            iterations=2,
            encoder_epochs=20,
            encoder_learning_rate=0.005,
            batch_pieces=400,
            **request.getfixturevalue("tiny_encoder"),
        ),
        "ranker": lambda out: postedit.train_ranker(crowd_file, out, epochs=3),
        "paper_lstm": lambda out: postedit.train_ranker(crowd_file, out, config="paper_lstm", epochs=3),
        "paper_dnn": lambda out: postedit.train_ranker(crowd_file, out, config="paper_dnn", epochs=3),
    }

    def run(name):
        if not (folder / name).exists():
            trainers[name](folder / name)
        return folder / name

    return run


@pytest.fixture(scope="session", params=["tagger", "paper", "encoder"])
def any_tagger(request, runs):
    return postedit.load(runs(request.param))


@pytest.fixture(scope="session", params=["ranker", "paper_lstm", "paper_dnn"])
def any_ranker(request, runs):
    return postedit.load(runs(request.param))


@pytest.fixture(scope="session")
def ranker(runs):
    return postedit.load(runs("ranker"))


@pytest.fixture(scope="session")
def real_data():
    if "POSTEDIT_DATA" not in os.environ:
        pytest.skip("POSTEDIT_DATA does not name a folder of real corpora")
    return Path(os.environ["POSTEDIT_DATA"])


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(capsys, monkeypatch):
    """Runs `postedit ...`, or a module such as `export.push`, in this process."""

    def run(name, *arguments):
        from configs import command_line
        from postedit import cli

        module = importlib.import_module(name if "." in name else f"postedit.commands.{cli.COMMANDS[name]}")
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["postedit", *([] if "." in name else [name]), *map(str, arguments)])
        module.FLAGS.unparse_flags()
        with pytest.raises(SystemExit) as stop:
            if "." in name:
                command_line.run(module.main, module.FLAGS, module.__doc__, getattr(module, "ARGUMENTS", ()))
            else:
                cli.main()
        logging.getLogger("postedit").handlers.clear()
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write_file


@pytest.fixture(scope="session")
def samples():
    return ROOT / "tests/samples"


@pytest.fixture(scope="session")
def on_loopback():
    """Returns what runs a command in a network of its own, since workers listen on every interface."""
    words = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*words, "true"], capture_output=True).returncode:
        pytest.skip("a network namespace cannot be made here")
    return words
