import json

from corpora.checks import RECORD_CHECKS


def records(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_with_no_threshold_what_is_likely_wrong_does_not_ship(runs, command, unseen_file):
    skipped = [f"--skip_check={rule}" for rule in RECORD_CHECKS]
    tag = ["tag", unseen_file, "--model", runs("encoder"), *skipped]
    every = records(command(*tag))
    right = [record["id"] for record in every if record["error_probability"] < 0.5]
    assert 0 < len(right) < len(every) and "route" not in every[0]
    shipped = command(*tag, "--only", "ship", "--fail_above", 0)
    assert [record["id"] for record in records(shipped)] == right and shipped.status == 1
    assert command(*tag, "--fail_above", 0, "--error_threshold", 1).status == 0


def test_a_rule_is_skipped_by_its_name(runs, command, write):
    job = write("job.csv", "source,translation\nCopy 3 files to %s,4 Dateien kopieren\n")
    [record] = records(command("tag", job, "--model", runs("paper"), "--skip_check", "number"))
    assert record["checks"] == ["placeholder %s is missing"]
    refused = command("tag", job, "--skip_check", "num")
    assert refused.status == 2 and all(rule in refused.err for rule in RECORD_CHECKS)
