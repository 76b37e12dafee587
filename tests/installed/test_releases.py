"""Every kind of model goes from training through push, serving and a query to rollback, by commands alone.

Each base path lives as a user's does: it gets the run that each release stored, and then a new one.
"""

import io
import json
import shlex

import httpx
import pandas as pd
import pytest

import postedit
from tests.installed.installation import free_ports, wait_until
from tests.released.stored_runs import NAMES, TAGGERS, answers, ask, assert_same, unpacked

pytestmark = pytest.mark.full

_TAGGER = "trainers.vdagger --train {corpus} --set iterations=1"
_RANKER = "trainers.siamese --data {trails} --set epochs=1 --set keep=last"
TRAINING = {
    "default": f"{_TAGGER} --set encoder_epochs=2",
    "paper": f"{_TAGGER} --config paper",
    "pretrained": f"{_TAGGER} --config encoder --set encoder_epochs=4 {{encoder}}",
    "ranker": _RANKER,
    "ranker_with_hter": f"{_RANKER} --set hter_from=stored-2/pretrained",
    "paper_lstm": f"{_RANKER} --config paper_lstm",
    "paper_dnn": f"{_RANKER} --config paper_dnn",
}


def query(shell, name, folder, model):
    """Asks the stored questions, and returns the answers in the form of the stored ones."""
    if name not in TAGGERS:
        printed = shell.run(f"postedit rank {folder.name}/trails.csv --model {model}")
        ranked = pd.read_csv(io.StringIO(printed))
        return ranked[["predicted_score", "predicted_rank"]].to_dict("list")
    job = pd.DataFrame(answers(folder)["segments"], columns=["source", "translation"])
    job.assign(id=job.index + 1).to_json(shell.folder / "job.jsonl", orient="records", lines=True)
    return [json.loads(line) for line in shell.run(f"postedit tag job.jsonl --model {model}").splitlines()]


def available(rest_port):
    status = httpx.get(f"http://127.0.0.1:{rest_port}/v1/models/m", trust_env=False, timeout=60).json()
    return [int(one["version"]) for one in status["model_version_status"] if one["state"] == "AVAILABLE"]


@pytest.mark.parametrize("name", TRAINING)
def test_a_model_replaces_those_of_earlier_releases_and_is_rolled_back(
    name, shell, rated_file, crowd_file, tiny_encoder
):
    # The stored answers are those of float32.
    shell.variables["POSTEDIT_INT8"] = "0"
    stored = [unpacked(n, shell.folder / f"stored-{n}") for n, names in NAMES.items() if name in names]
    encoder = shlex.join(f"--set={key}={value}" for key, value in tiny_encoder.items())
    training = TRAINING[name].format(
        corpus=shlex.quote(str(rated_file)), trails=shlex.quote(str(crowd_file)), encoder=encoder
    )
    shell.run(f"python -m {training} --out new")
    with postedit.load(shell.folder / "new") as client:
        new_answers = ask(client, stored[-1])
    expected = [(folder, answers(folder)[name]) for folder in stored] + [(stored[-1], new_answers)]

    port, rest_port = free_ports(2)
    first, *later = [*(f"{folder.name}/{name}" for folder in stored), "new"]
    assert "zoo/1" in shell.run(f"python -m export.push {first} --to zoo")
    server = f"serving.server --model_name m --model_base_path zoo --port {port} --rest_api_port {rest_port}"
    with shell.serving(f"python -m {server}"):
        # Which of these tiny models is the better one is chance.
        for run in later:
            shell.run(f"python -m export.push {run} --to zoo --force --tolerance 1 --slice_tolerance 1")
        for version, (folder, wanted) in reversed(list(enumerate(expected, start=1))):
            wait_until(lambda version=version: available(rest_port) == [version], f"{version} is not served")
            with postedit.load(f"grpc://127.0.0.1:{port}/m") as client:
                assert_same(ask(client, folder), wanted)
            shell.run("python -m export.rollback zoo", (0,) if version > 1 else (2,))
        assert_same(query(shell, name, folder, f"grpc://127.0.0.1:{port}/m"), wanted)
