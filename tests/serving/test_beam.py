import fnmatch
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest
from apache_beam.io.filesystem import FileMetadata, MatchResult
from apache_beam.io.localfilesystem import LocalFileSystem

from corpora.tagging.reading import EXAMPLE, read_corpus
from serving.batch import rows

TWO_PROCESSES = ["--direct_num_workers=2", "--direct_running_mode=multi_processing"]


def shards(folder, pattern):
    return [json.loads(line) for path in folder.glob(pattern) for line in path.read_bytes().splitlines()]


def same(ours, theirs, key):
    """Numbers may differ in their last digit with the batch."""
    for a, b in zip(*(sorted(records, key=lambda r: r[key]) for records in (ours, theirs)), strict=True):
        assert list(a) == list(b)
        assert all(a[name] == pytest.approx(b[name], abs=1e-4) for name in a if name != "spans")
        assert a.get("spans", []) == [pytest.approx(span, abs=1e-4) for span in b.get("spans", [])]


@pytest.fixture
def segments(write):
    lines = [
        json.dumps({"Source": s.source, "translation": s.translation}) for s in read_corpus(EXAMPLE).segments
    ]
    return write("good.jsonl", "\ufeff" + "\r\n\n".join(lines) + "\n")


@pytest.mark.full
def test_two_processes_give_the_records_of_tag_and_account_for_bad_rows(
    runs, segments, command, write, on_loopback, tmp_path
):
    bad = [
        b"[1]",
        b'{"source": "a"}',
        b'{"source": "\xff"}',
        json.dumps({"source": "a" * 20_001, "translation": ""}).encode(),
    ]
    job = write("job.jsonl", segments.read_bytes() + b"\n".join(bad))
    words = [
        "serving.beam",
        "--input",
        job,
        "--model",
        runs("paper"),
        "--output",
        tmp_path / "out",
        *TWO_PROCESSES,
    ]
    done = subprocess.run(
        [*on_loopback, sys.executable, "-m", *words], capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr[-4000:]
    assert json.loads(done.stdout) == {"read": 104, "written": 100, "rejected": 4}
    same(
        shards(tmp_path, "out-*"),
        map(json.loads, command("tag", segments, "--model", runs("paper")).out.splitlines()),
        "id",
    )
    rejected = {row["line"]: row["reason"] for row in shards(tmp_path, "out.rejected-*")}
    reasons = {
        200: "not a JSON object",
        201: "no column called 'translation'",
        202: "not UTF-8",
        203: "past the limit",
    }
    assert rejected.keys() == reasons.keys() and all(reasons[line] in rejected[line] for line in reasons)
    assert "shard of an earlier job" in command(*words).err


@pytest.mark.parametrize("ending", [".jsonl", ".parquet"])
def test_versions_are_grouped_across_files_and_blocks(ending, crowd_file, command, tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "BLOCK_ROWS", 7)
    frame = pd.read_csv(crowd_file).head(90).drop(columns="parent_id").assign(note=7)
    frame.to_json(tmp_path / "whole.jsonl", orient="records", lines=True)
    broken = frame.head(2).assign(sentence_id="broken", translation_id=["x", "y"], seconds=[1.0, -1.0])
    for number, part in enumerate([frame[:47], pd.concat([frame[47:], broken])]):
        path = tmp_path / f"part{number}{ending}"
        if ending == ".parquet":
            part.to_parquet(path, index=False, row_group_size=9)
        else:
            part.to_json(path, orient="records", lines=True)
    done = command(
        "serving.beam",
        "--input",
        tmp_path / "part*",
        "--model",
        "crowd",
        "--output",
        tmp_path / f"out{ending}",
    )
    assert json.loads(done.out) == {"read": 92, "written": 90, "rejected": 2}
    command("rank", tmp_path / "whole.jsonl", "--model", "crowd", "--output", tmp_path / "ranked.jsonl")
    ours = (
        shards(tmp_path, "out-*")
        if ending == ".jsonl"
        else pq.read_table(list(tmp_path.glob("out-*"))).to_pylist()
    )
    same(ours, shards(tmp_path, "ranked.jsonl"), "translation_id")
    assert all("seconds is negative" in row["reason"] for row in shards(tmp_path, "out.rejected-*"))


def test_parquet_from_json_lines(runs, segments, command, write, tmp_path, monkeypatch):
    command(
        "serving.beam", "--input", segments, "--model", runs("encoder"), "--output", tmp_path / "tags.parquet"
    )
    expected = map(json.loads, command("tag", segments, "--model", runs("encoder")).out.splitlines())
    same(pq.read_table(list(tmp_path.glob("tags-*"))).to_pylist(), expected, "id")
    monkeypatch.setattr(rows, "BLOCK_ROWS", 1)
    version = {"sentence_id": 1, "source": "s", "text": "a"}
    trails = write("t.jsonl", "\n".join(map(json.dumps, [version, version | {"late": 2}])))
    command("serving.beam", "--input", trails, "--model", "crowd", "--output", tmp_path / "ranks.parquet")
    assert pq.read_table(list(tmp_path.glob("ranks-*")))["other_columns"].to_pylist() == [None, '{"late": 2}']


class Bucket(LocalFileSystem):
    """Serves `bucket:///PATH` from the disk, once the job's options have reached it."""

    @classmethod
    def scheme(cls):
        return "bucket"

    def __init__(self, pipeline_options):
        super().__init__(pipeline_options)
        assert pipeline_options.get_all_options()["job_name"] == "with-credentials"

    def match(self, patterns, limits=None):
        pattern = patterns[0].removeprefix("bucket://").replace("**", "*")
        files = filter(Path.is_file, Path(pattern.partition("*")[0]).parent.rglob("*"))
        return [
            MatchResult(
                pattern, [FileMetadata(f"bucket://{f}", 1) for f in files if fnmatch.fnmatch(f, pattern)]
            )
        ]

    def open(self, path, *arguments):
        return super().open(path.removeprefix("bucket://"), *arguments)


def test_the_model_and_the_input_may_be_urls(runs, segments, command, tmp_path):
    words = [
        "--input",
        f"bucket://{segments}",
        "--model",
        f"bucket://{runs('encoder')}",
        "--output",
        tmp_path / "out.parquet",
    ]
    assert json.loads(command("serving.beam", *words, "--job_name=with-credentials").out)["written"] == 100
    ours = [row for path in tmp_path.glob("out-*") for row in pq.read_table(path).to_pylist()]
    [first, *_] = map(json.loads, command("tag", segments, "--model", runs("encoder")).out.splitlines())
    [own] = [row for row in ours if row["id"] == "1"]
    assert list(own) == list(first) and len(own["spans"]) == len(first["spans"]) > 0
    assert own["error_probability"] == pytest.approx(first["error_probability"], abs=1e-4)
