import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

import postedit
from corpora.tagging import labels
from corpora.tagging.reading import EXAMPLE, read_corpus
from models.tagger.convolutions import with_neighbours
from models.text.words import split_texts

SEGMENTS = [(s.source, s.translation) for s in read_corpus(EXAMPLE).segments[:12]]
SEGMENTS += [
    ("", ""),
    ("Cancel", ""),
    ("", "Abbrechen"),
    ("word " * 70, "Wort " * 90),
    ("[SEP] </s>", "<mask> [SEP]"),
]


@given(rows=st.lists(st.sampled_from(SEGMENTS), min_size=1, max_size=6))
def test_an_answer_does_not_depend_on_its_batch(any_tagger, rows):
    for row, together in zip(rows, any_tagger.tag(*zip(*rows, strict=True)), strict=True):
        (alone,) = any_tagger.tag([row[0]], [row[1]])
        assert (alone["words"], alone["tags"]) == (together["words"], together["tags"])
        numbers = [[r["hter"], *r["bad_probability"]] for r in (alone, together)]
        np.testing.assert_allclose(*numbers, atol=1e-5)


@pytest.mark.parametrize("tokenized", [False, True])
def test_empty_text(any_tagger, tokenized):
    records = any_tagger.tag(["Cancel", "", " "], ["", "", "  "], tokenized)
    assert [(record["words"], record["hter"]) for record in records] == [([], 1), ([], 0), ([], 0)]
    nothing = {name: np.array([], object) for name in ("source", "translation")}
    assert any_tagger.model.predict("serving_default", nothing)["tags"].shape == (0, 0)


def test_every_word_of_the_longest_segment_is_judged(any_tagger):
    (record,) = any_tagger.tag(["Save the file. " * 1300], ["Retten Sie die Akte." * 1000])
    assert len(record["tags"]) == 5000 and min(record["bad_probability"]) > 0
    assert "BAD" in record["tags"][-50:]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("🙂 e\u0301x  Akte", ["🙂", "e\u0301x", "Akte"]),
        ("保存ファイル", [*"保存ファイル"]),
        ("[SEP] </s><mask>", ["[", "SEP", "]", "</s>", "<mask>"]),
        ("a{name}%1$s<b>%2 %{n}<x1/>", ["a", "{name}", "%1$s", "<b>", "%2", "%{n}", "<x1/>"]),
    ],
)
def test_words_and_their_offsets(any_tagger, text, words):
    (record,) = any_tagger.tag(["Open it."], [text])
    assert (
        [text[a:b] for a, b in zip(record["starts"], record["ends"], strict=True)] == record["words"] == words
    )
    assert min(record["bad_probability"]) > 0


def test_a_copied_source_and_a_lost_placeholder_are_reported(any_tagger):
    records = any_tagger.tag(
        ["Save the file.", "New York", "Hi {name}"], ["Save the file.", "New York", "Hallo"]
    )
    assert [record["checks"] for record in records] == [
        ["untranslated"],
        [],
        ["placeholder {name} is missing"],
    ]


def test_it_learns_the_errors_of_its_corpus(any_tagger):
    """Rounding changes a training as much as a seed does. The tiny encoder then gets from .82 to .98."""
    corpus = labels.labelled(read_corpus(EXAMPLE), split_texts)
    records = any_tagger.tag(corpus.sources, corpus.translations)
    probability = np.hstack([record["bad_probability"] for record in records])
    assert roc_auc_score([tag for segment in corpus.segments for tag in segment.tags], probability) > 0.7
    assert roc_auc_score(np.hstack([record["words"] for record in records]) == "Akte", probability) > 0.7


@pytest.mark.parametrize("name", ["tagger", "paper"])
def test_it_finds_a_known_error_in_a_new_sentence(name, runs):
    (record,) = postedit.load(runs(name)).tag(["Please open the file."], ["Bitte öffnen Sie die Akte."])
    probability = dict(zip(record["words"], record["bad_probability"], strict=True))
    assert probability.pop("Akte") > max(probability.values()) + 0.3


def test_in_a_segment_a_bad_word_is_always_likelier_bad_than_an_ok_one(any_tagger):
    mixed = [
        record for record in any_tagger.tag(*zip(*SEGMENTS, strict=True)) if len(set(record["tags"])) > 1
    ]
    assert mixed
    for record in mixed:
        tags, probability = np.array(record["tags"]), np.array(record["bad_probability"])
        assert probability[tags == "BAD"].min() >= probability[tags == "OK"].max()


@given(lengths=st.lists(st.integers(1, 9), min_size=1, max_size=4), distance=st.sampled_from([1, 2, 4]))
def test_words_with_their_neighbours_give_a_dilated_convolution_of_each_segment(lengths, distance):
    rng, row = np.random.default_rng(0), np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    values, kernel = rng.random((len(row), 2), np.float32), rng.random((3, 2, 5), np.float32)
    alone = [
        tf.nn.convolution(values[None, row == own], kernel, padding="SAME", dilations=distance)[0]
        for own in range(len(lengths))
    ]
    together = np.einsum("nkc,kcf->nf", with_neighbours(values, row, distance), kernel)
    np.testing.assert_allclose(together, np.concatenate(alone), atol=1e-5)
