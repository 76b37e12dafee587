import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics.lib_ter import translation_edit_rate

from corpora.tagging import labels
from corpora.tagging.public import mlqe_pe
from corpora.tagging.reading import read_corpus

WORDS = st.lists(st.sampled_from("abcd"), max_size=9)


@pytest.mark.parametrize(
    ("translation", "post_edit", "ignore_case", "tags"),
    [
        ("a b c", "a x c", False, [0, 1, 0]),
        ("a b c", "a c", False, [0, 1, 0]),
        ("a c", "a b c", False, [0, 0]),
        ("a a", "a", False, [1, 0]),
        ("A b", "a b", False, [1, 0]),
        ("A b", "a b", True, [0, 0]),
        ("a", "", False, [1]),
        ("", "a", False, []),
    ],
)
def test_tags(translation, post_edit, ignore_case, tags):
    assert list(labels.word_and_gap_tags(translation.split(), post_edit.split(), ignore_case)[0]) == tags


def test_a_run_of_missing_words_marks_one_gap():
    assert labels.word_and_gap_tags(["b", "e"], ["a", "b", "c", "d", "e"]) == (b"\0\0", b"\1\1\0")


@given(WORDS, WORDS)
def test_the_alignment_is_complete_and_as_short_as_levenshtein(ours, theirs):
    pairs = labels.align(ours, theirs)
    assert [i for i, _ in pairs if i is not None] == list(range(len(ours)))
    assert [j for _, j in pairs if j is not None] == list(range(len(theirs)))
    assert sum(i is None or j is None or ours[i] != theirs[j] for i, j in pairs) == Levenshtein.distance(
        ours, theirs
    )


@pytest.mark.parametrize(
    ("translation", "post_edit", "hter"),
    [
        ("a b c d", "a x c d", 1 / 4),
        ("A b", "a b", 0),
        ("c d e a b", "a b c d e", 1 / 5),
        ("a b", "a b c d", 2 / 4),
        ("v w x y z", "a b", 1),
    ],
)
def test_hter_counts_a_shift_as_one_edit_and_stops_at_one(translation, post_edit, hter):
    assert labels.hter(translation.split(), post_edit.split()) == pytest.approx(hter)


@given(WORDS, WORDS.filter(len))
def test_hter_is_that_of_a_full_search_for_shifts(ours, theirs):
    assert labels.hter(ours, theirs) == min(translation_edit_rate(ours, theirs)[0] / len(theirs), 1)


def test_the_official_hter(real_data):
    segments = read_corpus("mlqe-pe/ro-en/dev").segments[:300]
    same = [abs(labels.hter(s.translation.split(), s.post_edit.split()) - s.hter) < 1e-3 for s in segments]
    assert sum(same) >= 0.97 * len(same)


@pytest.mark.parametrize("name", ["train", "dev"])
def test_the_official_wmt16_tags(name, real_data, command, tmp_path):
    prefix = real_data / "wmt16-en-de" / name
    assert command("label", prefix, "--ignore-case", "--output", tmp_path / "out.tags").status == 0
    official = prefix.with_suffix(".tags").read_text().splitlines()
    assert (tmp_path / "out.tags").read_text().splitlines() == [line.strip() for line in official]


@pytest.mark.parametrize("pair", mlqe_pe.PAIRS)
def test_the_official_mlqe_pe_tags(pair, real_data, command, tmp_path):
    command("label", f"mlqe-pe/{pair}/dev", "--output", tmp_path / "out.tags")
    derived = [
        bytes(tag == "BAD" for tag in line.split())
        for line in (tmp_path / "out.tags").read_text().splitlines()
    ]
    official = [segment.tags for segment in read_corpus(f"mlqe-pe/{pair}/dev").segments]
    assert sum(a != b for a, b in zip(derived, official, strict=True)) == (pair == "ru-en")
