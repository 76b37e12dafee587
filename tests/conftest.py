"""Small runs that the whole suite shares, trained once on the model-written example corpus."""

import dataclasses
import gc
import importlib
import json
import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import filelock
import hypothesis
import pytest

import postedit
from configs.command_line import quiet_tensorflow
from corpora.ranking.simulation import Crowd, simulate
from corpora.tables import write_table
from corpora.tagging.reading import EXAMPLE, read_corpus
from tests.backbones import write_backbone
from trainers.material.generated import marking

quiet_tensorflow()
# As in the commands: each full collection walks all of TensorFlow.
gc.set_threshold(100_000)
hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None
)
hypothesis.settings.load_profile("seeded")
ROOT = Path(__file__).parents[1]
os.environ["PYTHONPATH"] = str(ROOT)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "real_data" in item.fixturenames:
            item.add_marker("full")


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory, worker_id):
    own = tmp_path_factory.getbasetemp()
    return own if worker_id == "master" else own.parent


@pytest.fixture(scope="session")
def models_loaded_once(tmp_path_factory):
    """The shared runs and the presets never change, and loading one takes longer than most tests of it."""
    from serving import locations, opening

    own = tmp_path_factory.getbasetemp()
    lasting = [own / "runs", own.parent / "runs", locations.PRESETS, locations.cache_folder()]
    load, loaded = opening._local, {}

    def load_once(path):
        if not any(map(path.is_relative_to, lasting)):
            return load(path)
        key = path, locations.runs_in_int8(path)
        if key not in loaded:
            loaded[key] = load(path)
            loaded[key].close = lambda: None
        return loaded[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(opening, "_local", load_once)
        yield


@pytest.fixture(scope="session")
def crowd_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("crowd") / "crowd.csv"
    write_table(simulate(read_corpus(EXAMPLE), Crowd(ranked_share=1.0, workers=12)), path)
    return path


def _example_with_errors(path, rows):
    """The post-edit's changes are taken for major errors."""
    with path.open("w") as stream:
        for s in rows:
            found = marking.mistranslated("", s.source, s.translation, s.post_edit, None).errors
            errors = [{"start": error.start, "end": error.end, "severity": "major"} for error in found]
            row = {
                "source": s.source,
                "translation": s.translation,
                "post_edit": s.post_edit,
                "errors": errors,
            }
            print(json.dumps(row), file=stream)
    return path


@pytest.fixture(scope="session")
def rated_file(tmp_path_factory):
    return _example_with_errors(
        tmp_path_factory.mktemp("rated") / "rated.jsonl", read_corpus(EXAMPLE).segments
    )


@pytest.fixture(scope="session")
def unseen_file(tmp_path_factory):
    """The example corpus, changed just enough to be new to the models that were trained on it."""
    rows = [dataclasses.replace(s, source=f"{s.source} ...") for s in read_corpus(EXAMPLE).segments]
    return _example_with_errors(tmp_path_factory.mktemp("unseen") / "unseen.jsonl", rows)


@pytest.fixture(scope="session")
def unseen_crowd(tmp_path_factory, unseen_file):
    path = tmp_path_factory.mktemp("crowd") / "unseen.csv"
    write_table(simulate(read_corpus(unseen_file), Crowd(ranked_share=1.0, workers=12)), path)
    return path


@pytest.fixture(scope="session")
def tiny_encoder(shared_folder):
    """Returns the settings that put a small, random BERT in the place of the real one."""
    folder = shared_folder / "backbone"
    with filelock.FileLock(shared_folder / "backbone.lock"):
        if not folder.exists():
            folder.mkdir()
            write_backbone(folder)
    sizes = {"layers": 2, "adapted_layers": 1, "lora_rank": 4}
    return {"backbone": str(folder), "start_from": "none", "bfloat16": False, **sizes}


@pytest.fixture(scope="session")
def runs(shared_folder, crowd_file, models_loaded_once, request):
    """Returns the RUN folder of a name. Whichever process of the suite needs it first trains it."""
    folder = shared_folder / "runs"
    trainers = {
        "tagger": lambda out: postedit.train_tagger(EXAMPLE, out, iterations=2),
        "paper": lambda out: postedit.train_tagger(EXAMPLE, out, config="paper", iterations=3),
        "encoder": lambda out: postedit.train_tagger(
            request.getfixturevalue("rated_file"),
            out,
            config="encoder",
            iterations=2,
            encoder_epochs=20,
            encoder_learning_rate=0.005,
            batch_pieces=400,
            **request.getfixturevalue("tiny_encoder"),
        ),
        "ranker": lambda out: postedit.train_ranker(crowd_file, out, epochs=3),
        "reading_ranker": lambda out: postedit.train_ranker(
            crowd_file, out, hter_from=run("encoder"), workers=False, epochs=1, keep="last"
        ),
        "paper_lstm": lambda out: postedit.train_ranker(crowd_file, out, config="paper_lstm", epochs=3),
        "paper_dnn": lambda out: postedit.train_ranker(crowd_file, out, config="paper_dnn", epochs=3),
    }

    def run(name):
        with filelock.FileLock(folder / f"{name}.lock"):
            if not (folder / name / "metrics.json").exists():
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
def replayed_here(monkeypatch):
    """A push replays the export in this process, for tests that need no new one to find a fault."""
    from export.release import replay, validation

    monkeypatch.setattr(validation, "_replay_apart", replay.replay)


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


@pytest.fixture(scope="session")
def cases():
    return ROOT / "tests/cases"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
