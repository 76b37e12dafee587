"""The runs that each release stored, with the answers that they gave then."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

TAGGERS = ["default", "paper", "pretrained"]
NAMES = {
    1: [*TAGGERS, "ranker", "ranker_with_hter"],
    2: [*TAGGERS, "ranker", "ranker_with_hter", "paper_lstm", "paper_dnn"],
}
EVERY_RUN = [(version, name) for version, names in NAMES.items() for name in names]


def unpacked(version, folder):
    archive = Path(__file__).with_name(f"version-{version}.tar.xz")
    shutil.unpack_archive(archive, folder, filter="data")
    return folder


def answers(folder):
    return json.loads((folder / "answers.json").read_text())


def ask(client, folder):
    """Returns a client's answers to the stored questions, in the form of the stored answers."""
    if client.kind == "tagger":
        return client.tag(*zip(*answers(folder)["segments"], strict=True))
    ranked = client.rank(pd.read_csv(folder / "trails.csv", dtype=str, keep_default_na=False))
    return ranked[["predicted_score", "predicted_rank"]].to_dict("list")


def assert_same(found, expected):
    if isinstance(expected, dict):
        assert found["predicted_rank"] == expected["predicted_rank"]
        np.testing.assert_allclose(found["predicted_score"], expected["predicted_score"], atol=1e-4)
        return
    for record, wanted in zip(found, expected, strict=True):
        assert record.keys() == wanted.keys()
        for field, value in wanted.items():
            if field == "spans":
                assert record[field] == [pytest.approx(span, abs=2e-4) for span in value]
            else:
                assert record[field] == pytest.approx(value, abs=2e-4), field
