import io
import json
import socket
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from sklearn import metrics

import postedit
from corpora.tagging.reading import EXAMPLE, read_corpus
from postedit import cli
from serving.runners import remote

ENTRY_POINTS = [
    "trainers.vdagger",
    "trainers.siamese",
    "export.push",
    "export.rollback",
    "export.zoo",
    "export.inspect",
    "serving.server",
    "serving.beam",
]


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize(
    "words", [["postedit"], *(["postedit", c] for c in cli.COMMANDS), *([m] for m in ENTRY_POINTS)]
)
def test_help_imports_nothing_heavy(words):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", *words, "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert (
        "usage:" in done.stdout
        and "absl.flags" in imported
        and not imported & {"tensorflow", "keras", "pandas"}
    )


def test_tag_writes_a_record_for_each_segment(runs, command, write, tmp_path):
    texts = ["🙂  e\u0301 Akte", "", "a\u2028b"]
    path = write(
        "in.csv", "id,source,translation\n" + "".join(f"00{i},file,{text}\n" for i, text in enumerate(texts))
    )
    records = json_lines(command("tag", path, "--model", runs("tagger")).out)
    assert [record["id"] for record in records] == ["000", "001", "002"]
    assert list(records[0]) == ["id", "words", "tags", "bad_probability", "starts", "ends", "hter", "checks"]
    for text, record in zip(texts, records, strict=True):
        assert [text[a:b] for a, b in zip(record["starts"], record["ends"], strict=True)] == record["words"]
    for name in ("out.jsonl", "out.tags"):
        assert command("tag", path, "--model", runs("tagger"), "--output", tmp_path / name)[:2] == (0, "")
    assert json_lines((tmp_path / "out.jsonl").read_text()) == records
    assert (tmp_path / "out.tags").read_text().splitlines() == [
        " ".join(record["tags"]) for record in records
    ]


def test_wmt_files_keep_their_own_words(runs, command, write, tmp_path):
    write("job.src", "a\n")
    write("job.mt", "z.B. a\u2028b, c\n")
    (record,) = json_lines(command("tag", tmp_path / "job", "--model", runs("paper")).out)
    assert record["words"] == ["z.B.", "a\u2028b,", "c"]


def test_a_terminal_gets_a_readable_view_in_which_text_stays_text(runs, command, write, monkeypatch):
    path = write(
        "in.csv", "sentence_id,source,translation,text\n1,the file,die Akte,[bold]a\x1b[2J\n1,the file,x,b\n"
    )
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "[Akte]" in command("tag", path, "--model", runs("tagger")).out
    for flags in ([], ["--best"]):
        shown = command("rank", path, "--model", "crowd", *flags).out
        assert "[bold]a" in shown and "\x1b[2J" not in shown


def test_rank_keeps_every_row_and_column_and_every_judgement(runs, command, crowd_file, tmp_path):
    frame = pd.read_csv(crowd_file, dtype=str, keep_default_na=False).assign(Note="007")
    frame = frame.sample(frac=1, random_state=0).sort_values(
        "translation_id", key=lambda ids: ids.str[-1], kind="stable"
    )
    frame.to_csv(tmp_path / "in.csv", index=False)
    out = command("rank", tmp_path / "in.csv", "--model", runs("ranker")).out
    ranked = pd.read_csv(io.StringIO(out), dtype=str, keep_default_na=False)
    assert list(ranked) == [*frame, "predicted_score", "wins", "predicted_rank", "duplicate", "rank_reason"]
    assert ranked[list(frame)].to_numpy().tolist() == frame.to_numpy().tolist()
    for _, sentence in ranked.astype({"rank": int, "predicted_rank": int}).groupby("sentence_id"):
        assert sentence.sort_values("predicted_rank")["rank"].is_monotonic_increasing
    (tmp_path / "again.csv").write_text(out)
    assert command("rank", tmp_path / "again.csv", "--model", runs("ranker")).out == out
    api = postedit.load(runs("ranker")).rank(pd.read_csv(tmp_path / "in.csv"))
    assert api.predicted_rank.tolist() == ranked.predicted_rank.astype(int).tolist()


def test_the_preset_needs_only_text(command, write):
    good = "The file could not be opened"
    texts = [f"{good}.", "the fiel could not", f"{good} today.", f"{good}."]
    path = write(
        "in.csv",
        "sentence_id,source,text,parent_id\n"
        + "".join(f"1,Die Datei ließ sich nicht öffnen.,{t},\n" for t in texts),
    )
    ranked = pd.read_csv(io.StringIO(command("rank", path, "--model", "crowd").out))
    assert ranked.predicted_rank[1] == 4 and ranked.duplicate.tolist() == [False, False, False, True]


def test_best_versions_and_workers(runs, ranker, command, crowd_file):
    best, workers = (
        pd.read_csv(io.StringIO(command("rank", crowd_file, "--model", runs("ranker"), flag).out))
        for flag in ("--best", "--workers")
    )
    assert len(best) == 100 and (best.predicted_rank == 1).all() and best.confidence.is_monotonic_increasing
    assert len(workers) == 14 and workers.effect.is_monotonic_decreasing and workers.best.sum() == 100
    assert ranker.best(pd.read_csv(crowd_file)).translation_id.tolist() == best.translation_id.tolist()
    assert ranker.workers(pd.read_csv(crowd_file)).effect.tolist() == workers.effect.tolist()


def test_evaluate_agrees_with_scikit_learn_and_compares_two_taggers(runs, command, unseen_file, tmp_path):
    command("label", unseen_file, "--output", tmp_path / "gold.jsonl")
    both = (
        json_lines((tmp_path / "gold.jsonl").read_text()),
        json_lines(command("tag", unseen_file, "--model", runs("tagger")).out),
    )
    gold, tags = ([tag for record in records for tag in record["tags"]] for records in both)
    report = json.loads(
        command("evaluate", unseen_file, "--model", runs("tagger"), "--model", runs("paper")).out
    )
    first, second = (model["scores"] for model in report["models"])
    assert report["size"] == {"segments": 100, "words": len(gold)}
    assert first["mcc"]["value"] == pytest.approx(metrics.matthews_corrcoef(gold, tags))
    assert first["f1_bad"]["value"] == pytest.approx(metrics.f1_score(gold, tags, pos_label="BAD"))
    hter = [[record["hter"] for record in records] for records in both]
    assert first["hter_pearson"]["value"] == pytest.approx(scipy.stats.pearsonr(*hter).statistic, abs=1e-4)
    assert first["mcc"]["low"] < first["mcc"]["value"] < first["mcc"]["high"]
    assert report["difference"]["mcc"]["value"] == pytest.approx(
        second["mcc"]["value"] - first["mcc"]["value"]
    )


def test_evaluate_hides_the_judgements_from_the_ranker(runs, command, unseen_crowd, tmp_path):
    frame = pd.read_csv(unseen_crowd)
    frame.assign(rank=-frame["rank"]).to_csv(tmp_path / "reversed.csv", index=False)
    models = ["--model", runs("ranker")] * 2
    reports = [
        json.loads(command("evaluate", path, *models).out)
        for path in (unseen_crowd, tmp_path / "reversed.csv")
    ]
    right, wrong = (report["models"][0]["scores"]["accuracy"]["value"] for report in reports)
    assert 0.7 < right < 1 and right + wrong == pytest.approx(1)
    assert reports[0]["size"]["ties"] > 0 and reports[0]["difference"]["accuracy"]["p"] == 1


def test_a_ranker_learns_from_votes_alone(command, crowd_file, tmp_path):
    frame = pd.read_csv(crowd_file)
    pairs = frame.merge(frame, on="sentence_id").query("rank_x < rank_y")
    votes = {"first": pairs.translation_id_x, "second": pairs.translation_id_y, "better": "first"}
    pd.DataFrame(votes).to_csv(tmp_path / "votes.csv", index=False)
    frame.drop(columns="rank").to_csv(tmp_path / "in.csv", index=False)
    arguments = [
        "trainers.siamese",
        "--data",
        tmp_path / "in.csv",
        "--out",
        tmp_path / "run",
        "--set",
        "epochs=2",
        "--set",
        "keep=last",
    ]
    assert "no version is judged" in command(*arguments).err
    assert json.loads(command(*arguments, "--votes", tmp_path / "votes.csv").out)["dev"]["accuracy"] > 0.7


def test_simulate_takes_any_corpus_with_post_edits(command, write, tmp_path):
    for ending, text in {"src": "a b\n", "mt": "x y\n", "pe": "x z\n"}.items():
        write(f"c.{ending}", text)
    for corpus, sentences in (([], 100), ([tmp_path / "c"], 1)):
        assert command("simulate", *corpus, "--output", tmp_path / "out.csv").status == 0
        assert pd.read_csv(tmp_path / "out.csv").sentence_id.nunique() == sentences


@pytest.mark.full
def test_the_demo_shows_tags_and_a_ranking(command):
    shown = command("demo", "--nopreset")
    assert shown.status == 0 and "HTER" in shown.out and "  1. " in shown.out and "simulated" in shown.out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("tag missing.csv --model TAGGER --output old.jsonl", "missing.csv: no such file"),
        ("tag trails.csv --model TAGGER --output old.jsonl", "no column called 'translation'"),
        ("tag uneven --model TAGGER --output old.jsonl", "uneven.mt, line 2"),
        ("tag job --model nowhere --output old.jsonl", "nowhere: no such folder"),
        ("tag job --model crowd --output old.jsonl", "is a ranker, and this needs a tagger"),
        ("tag job --model grpc://127.0.0.1:PORT/m --output old.jsonl", "UNAVAILABLE"),
        ("tag job --model grpc://127.0.0.1", "grpc://HOST:PORT/NAME"),
        ("tag job --model TAGGER --output out.txt", "cannot write this format"),
        ("tag job --model TAGGER --output new/out.tags", "does not exist"),
        ("tag job --model TAGGER --output job.tags", "is an input"),
        ("tag job --model TAGGER --output job.hter", "would be read as the gold labels of job"),
        ("tag job --model TAGGER --output uneven.tags", "would be read as the gold labels of uneven"),
        ("tag job --model TAGGER --error_threshold 0.5", "gives no error_probability"),
        ("tag job --modle x", "Unknown command line flag 'modle'"),
        ("tag --model TAGGER", "CORPUS is missing"),
        ("label job", "--output is missing"),
        ("import", "FILE is missing"),
        ("import job.src", "has no history"),
        ("tag job --model TAGGER --output new.xlf", "cannot write this format"),
        ("tag job --model TAGGER --only edit --output new.tags", "--only cannot apply"),
        ("tag trails.csv --column translation", "NAME=YOURS"),
        ("tag trails.csv --column translaton=text", "Did you mean 'translation'"),
        ("tag trails.csv --column translation=text --column id=key", "no column called 'key'"),
        ("evaluate trails.csv --model crowd --risk 0.1", "are for a tagger"),
        ("rank trails.csv --output old.jsonl", "line 2: parent_id 'x'"),
        ("label job --output new.tags", "has no post-edit"),
        ("evaluate miscounted --model TAGGER", "2 tags for 1 words"),
        ("trainers.vdagger --train job --out run --set betta=1", "unknown config key 'betta'"),
        ("trainers.vdagger --train job --out run", "Training needs 10"),
        ("trainers.siamese --data trails.csv --out run", "line 2: parent_id 'x'"),
        ("export.push . --to base", "not a finished RUN"),
    ],
)
def test_a_mistake_ends_with_one_message_and_changes_nothing(
    words, message, runs, command, write, tmp_path, monkeypatch
):
    files = {
        "old.jsonl": "earlier",
        "trails.csv": "sentence_id,source,text,parent_id\n1,s,t,x\n",
        "job.src": "a\n",
        "job.mt": "b\n",
        "job.tags": "OK\n",
        "uneven.src": "a\nb\n",
        "uneven.mt": "c\n",
        "miscounted.src": "a\n",
        "miscounted.mt": "b\n",
        "miscounted.tags": "OK OK\n",
    }
    for name, text in files.items():
        write(name, text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(remote.RETRY_POLICY, "initialBackoff", "0.02s")
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        words = words.replace("TAGGER", str(runs("paper"))).replace(
            ":PORT", f":{unanswered.getsockname()[1]}"
        )
        status, out, err = command(*words.split())
    assert (status, out, err.count("\n")) == (2, "", 1) and err.startswith("error: ") and message in err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_the_python_api_names_its_mistakes(any_tagger, ranker):
    for arguments, message in (
        ((["a"], []), "1 sources and 0"),
        (("a", "b"), "one string"),
        ((["a"], [np.nan]), r"translations\[0\]"),
    ):
        with pytest.raises(postedit.UserError, match=message):
            any_tagger.tag(*arguments)
    with pytest.raises(postedit.UserError, match="no column called 'text'"):
        ranker.rank(pd.DataFrame({"sentence_id": [1], "source": ["s"]}))
    assert any_tagger.tag([], []) == []
    assert "predicted_rank" in ranker.rank(pd.DataFrame(columns=["sentence_id", "source", "text"]))


def test_evaluate_leaves_out_the_rows_that_a_model_was_trained_on(runs, command, crowd_file):
    report = json.loads(command("evaluate", EXAMPLE, "--model", runs("tagger")).out)
    assert (report["left_out_as_trained_on"], report["size"]["segments"]) == (90, 10)
    dev = json.loads((runs("tagger") / "metrics.json").read_text())["dev"]
    assert report["models"][0]["scores"]["f1_mult"]["value"] == pytest.approx(dev["f1_mult"])
    words = ["evaluate", crowd_file, "--model", runs("ranker")]
    assert "were trained on" in command(*words).err and command(*words, "--keep_trained_rows").status == 0


def test_evaluate_scores_verdicts_spans_and_human_scores(runs, command, unseen_file):
    gold = read_corpus(unseen_file).segments
    records = json_lines(command("tag", unseen_file, "--model", runs("encoder")).out)
    evaluated = command("evaluate", unseen_file, "--model", runs("encoder"), "--risk", 0.5)
    [model] = json.loads(evaluated.out)["models"]
    scores = {name: score["value"] for name, score in model["scores"].items()}
    wrong, alarms = [s.wrong for s in gold], [record["error_probability"] for record in records]
    false_alarms, caught, _ = metrics.roc_curve(wrong, alarms, drop_intermediate=False)
    assert scores["auc"] == pytest.approx(metrics.roc_auc_score(wrong, alarms)) and scores["auc"] > 0.8
    assert scores["caught"] == pytest.approx(caught[false_alarms <= 0.05].max())
    assert -scores["score_spearman"] == pytest.approx(
        scipy.stats.spearmanr([s.score for s in gold], alarms)[0]
    )
    marked = {
        (i, at) for i, s in enumerate(gold) for error in s.errors for at in range(error.start, error.end)
    }
    spans = [(i, span) for i, r in enumerate(records) for span in r["spans"] if span["side"] == "translation"]
    credit = {
        (i, at): 1 if s["severity"] == "major" else 0.5
        for i, s in spans
        for at in range(s["start"], s["end"])
    }
    shared = sum(credit.get(place, 0) for place in marked)
    assert scores["span_f1"] == pytest.approx(2 * shared / (len(marked) + len(credit))) and shared
    assert model["error_routing"]["acceptable_hter"] is None and "--error_threshold" in evaluated.err


@pytest.mark.parametrize(
    ("mine", "call"),
    [("configs.py", "load()"), ("serving.py", "load()"), ("models/__init__.py", "train_tagger('a', 'b')")],
)
def test_a_module_of_the_users_that_is_in_the_way_is_named(mine, call, tmp_path):
    (tmp_path / mine).parent.mkdir(exist_ok=True)
    (tmp_path / mine).touch()
    done = subprocess.run(
        [sys.executable, "-c", f"import postedit; postedit.{call}"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert f"{tmp_path / mine.removesuffix('/__init__.py')} is in the way" in done.stderr.splitlines()[-1]


def test_a_gate_that_is_cut_short_does_not_pass_and_sigterm_leaves_nothing(runs, write, tmp_path):
    job = write("job.csv", "source,translation\n" + "".join(f"The file {i},\n" for i in range(300_000)))
    words = [sys.executable, "-m", "postedit", "tag", job, "--model", runs("paper")]
    with subprocess.Popen([*words, "--fail_above", "0"], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
    assert process.returncode == 141
    with subprocess.Popen([*words, "--output", tmp_path / "out.jsonl"]) as process:
        while process.poll() is None and len(list(tmp_path.iterdir())) == 1:
            time.sleep(0.01)
        process.terminate()
    assert process.returncode == 143 and list(tmp_path.iterdir()) == [job]
