import random

import pytest

from postedit.checking.score_cache import ScoreCache
from postedit.checking.scores import Scorer

VERDICTS = {(f"source {number}", "translation"): [number / 400, []] for number in range(400)}
PAGE = 4096


@pytest.mark.parametrize("size", [1, 40, PAGE])
def test_a_damaged_cache_never_answers_wrongly_and_heals_within_two_runs(size, tmp_path):
    file, rng = tmp_path / "scores.sqlite", random.Random(size)
    ScoreCache(file).write(VERDICTS)
    whole = file.read_bytes()
    # The first starts are those of the header and the schema.
    for start in [0, 16, 100, PAGE - 100, *rng.sample(range(len(whole) - size), 30)]:
        file.write_bytes(whole[:start] + rng.randbytes(size) + whole[start + size :])
        for _ in range(2):
            cache = ScoreCache(file)
            found = cache.read(VERDICTS)
            assert found.items() <= VERDICTS.items()
            cache.write({texts: VERDICTS[texts] for texts in VERDICTS if texts not in found})
        # A damaged key can hide a neighbour on its page, with no error.
        assert len(ScoreCache(file).read(VERDICTS)) >= len(VERDICTS) - 4, start


def test_a_cache_that_cannot_be_made_costs_only_time(write):
    cache = ScoreCache(write("a file", "") / "scores.sqlite")
    cache.write(VERDICTS)
    assert cache.read(VERDICTS) == {}


def test_a_damaged_page_changes_no_verdict(runs, tmp_path):
    pairs = [(f"Open file {number}", f"Akte {number} öffnen") for number in range(150)]
    scorer = Scorer(str(runs("encoder")), tmp_path)
    first = scorer.verdicts(pairs)
    [file] = tmp_path.glob("*.sqlite")
    with file.open("r+b") as stream:
        stream.seek(PAGE)
        stream.write(b"\xff" * PAGE)
    assert scorer.verdicts(pairs) == first and scorer.judged == 300
    assert scorer.verdicts(pairs) == first and scorer.judged == 300
