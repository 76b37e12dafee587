"""A preset is built again exactly when what is built changes, and builds that nothing uses are deleted."""

import json
import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
import safetensors.numpy
import yaml

from configs import loading, tagger
from export import saved_model
from export.pretrained import hub
from export.pretrained import preset as assembly
from export.pretrained.backbone import on_backbone
from serving import locations
from serving.presets import cache, pruning
from tests import graph_digests
from tests.backbones import write_backbone

CHANGED = "What a preset is built into has changed. Put the new digest into serving/presets/cache.py."


def changed_copy(name, folder, **settings):
    shutil.copytree(locations.stored(name), folder)
    config = yaml.safe_load((folder / "config.yaml").read_text())
    (folder / "config.yaml").write_text(yaml.safe_dump(config | settings))
    return folder


def small_tagger(name, folder, model_type):
    """A shipped preset on a tiny encoder. Its weights are sixteenths, which every processor merges alike."""
    backbone = write_backbone(folder, model_type)
    preset = changed_copy(name, folder / "tagger", backbone=str(backbone), layers=2, adapted_layers=1)
    model = on_backbone(loading.resolve(tagger.NAMED, preset / "config.yaml"))
    rng = np.random.default_rng(0)
    values = {
        name: np.asarray(rng.integers(1, 9, weight.shape) / 16, np.float32)
        for name, weight in sorted(model.learned_weights().items())
    }
    described = {"backbone_sha256": model.backbone_sha256, "finds_errors": "true"}
    safetensors.numpy.save_file(values, preset / locations.ADAPTER, described)
    return preset


def built(preset, run):
    assembly.assemble(preset, run)
    return run / "export/1"


def test_the_key_holds_all_that_is_built_of_the_default_tagger(tmp_path, monkeypatch):
    monkeypatch.setattr(saved_model, "LEAST_INT8_WIDTH", 0)
    export = built(small_tagger("multilingual", tmp_path, "bert"), tmp_path / "run")
    found = graph_digests.digest(
        sorted(path.relative_to(tmp_path).as_posix() for path in (tmp_path / "run").rglob("*")),
        json.loads((export / locations.MODEL_CARD).read_text())["format_version"],
        graph_digests.of_graph(export),
        graph_digests.of_weights(export),
        graph_digests.of_8_bit_encoder(export),
    )
    assert found == cache.TAGGER_GRAPHS["word pieces"], CHANGED


def test_the_key_holds_the_graph_of_the_small_tagger(tmp_path):
    export = built(small_tagger("multilingual-small", tmp_path, "xlm-roberta"), tmp_path / "run")
    found = graph_digests.of_graph(export, ignored=(tmp_path / hub.SENTENCEPIECE).read_bytes())
    assert found == cache.TAGGER_GRAPHS["sentence pieces"], CHANGED


def test_the_key_holds_the_graph_of_the_default_ranker(tmp_path):
    held = small_tagger("multilingual", tmp_path, "bert")
    preset = changed_copy("multilingual-ranker", tmp_path / "ranker", hter_from=str(held))
    export = built(preset, tmp_path / "run")
    found = graph_digests.digest(graph_digests.of_graph(export), graph_digests.of_weights(export))
    assert found == cache.RANKER_GRAPH, CHANGED


def test_the_key_follows_the_graph_and_the_files_and_no_other_code(tmp_path, monkeypatch):
    ours = changed_copy("multilingual", tmp_path / "multilingual")
    ranker = locations.stored("multilingual-ranker")

    def places():
        return cache.place(ours, None, tmp_path), cache.place(ranker, ours, tmp_path)

    first = places()
    monkeypatch.setattr(cache, "_ROOT", tmp_path / "other code")
    assert places() == first
    monkeypatch.setattr(cache, "RANKER_GRAPH", "another")
    second = places()
    assert second[0] == first[0] and second[1] != first[1]
    monkeypatch.setitem(cache.TAGGER_GRAPHS, "word pieces", "another")
    third = places()
    (ours / locations.ADAPTER).write_bytes(b"other weights")
    assert len({*second, *third, *places()}) == 6


@pytest.mark.parametrize("name", ["multilingual", "multilingual-ranker"])
@pytest.mark.parametrize("is_cached", [False, True])
def test_only_a_download_that_is_made_is_announced(name, is_cached, monkeypatch):
    said = []
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda **_: "file" if is_cached else None)
    monkeypatch.setattr(assembly._log, "info", lambda text, *values: said.append(text % values))
    assembly._announce_download(locations.stored(name))
    assert ["LaBSE" in line and "1.9 GB" in line for line in said] == ([] if is_cached else [True])


def start_using(build, preset):
    """Returns a process that uses the build until its input is closed."""
    build.mkdir(parents=True, exist_ok=True)
    preset.mkdir(exist_ok=True)
    script = (
        "import sys, pathlib; from serving.presets import pruning; "
        "pruning.claim(*map(pathlib.Path, sys.argv[1:])); print(flush=True); sys.stdin.read()"
    )
    words = [sys.executable, "-c", script, build, preset]
    process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdout.readline()
    return process


def test_only_builds_that_no_installation_and_no_process_uses_are_deleted(tmp_path):
    folder = tmp_path / "cache"

    def left():
        pruning.prune(folder)
        return {path.name for path in folder.iterdir() if not path.suffix}

    uses = {"shared": "a", "superseded": "a", "uninstalled": "c", "running": "a", "current": "a"}
    processes = {name: start_using(folder / name, tmp_path / holder) for name, holder in uses.items()}
    start_using(folder / "shared", tmp_path / "b").communicate()
    (tmp_path / "c").rmdir()
    (folder / "unclaimed").mkdir()
    running = processes.pop("running")
    for process in processes.values():
        process.communicate()
    assert left() == {*uses, "unclaimed"}

    long_ago = time.time() - pruning.GRACE_SECONDS - 60
    for path in folder.glob("*/last use"):
        os.utime(path, (long_ago, long_ago))
    assert left() == {"shared", "running", "current", "unclaimed"}
    running.kill()
    running.communicate()
    assert left() == {"shared", "current", "unclaimed"}
