import keras
import numpy as np
import pandas as pd
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from configs.ranker import NAMED
from corpora.ranking import trails
from models.ranker import siamese, versions
from models.ranker.step_features import step_features

TEXTS = ["Die Datei ist leer.", "die Akte ist leer", "Die Datei ist voll.", "", "文件是空的。"]


@st.composite
def sentences(draw, most=8):
    size = draw(st.integers(1, most))

    def column(values):
        return draw(st.lists(st.sampled_from(values), min_size=size, max_size=size))

    parents = [draw(st.sampled_from([None, *range(i)])) for i in range(size)]
    return sentence_of(
        text=column(TEXTS),
        translation_id=range(size),
        parent_id=parents,
        worker=column(["simulated-01", "simulated-02", "stranger", None]),
        seconds=column([None, 0, 30.5]),
        peer_rating=column([None, 1, 4.5]),
    )


def sentence_of(**columns):
    frame = pd.DataFrame({"sentence_id": 1, "source": "The file is empty.", **columns})
    return trails.from_frame(frame).sentences[0]


def features_of(sentence, config="default"):
    inputs = {name: tf.constant(array) for name, array in trails.as_tensors([sentence]).items()}
    return {
        name: values.numpy()
        for name, values in step_features(versions.from_sentences(inputs), NAMED[config]).items()
    }


@given(sentence=sentences(), others=st.lists(sentences(), max_size=3), extra=st.integers(0, 4))
def test_padding_and_other_sentences_never_change_an_answer(any_ranker, sentence, others, extra):
    (alone,) = any_ranker.predict([sentence])
    inputs, size = trails.as_tensors([*others, sentence]), len(sentence)
    junk = {"text": "Die Datei.", "worker": "simulated-01", "parent": 99, "seconds": -3.0, "peer_rating": 5.0}
    for name, value in junk.items():
        inputs[name] = np.pad(inputs[name], [(0, 0), (0, extra)], "edge")
        inputs[name][-1, size:] = value
    outputs = {name: array[-1] for name, array in any_ranker.model.predict("serving_default", inputs).items()}
    np.testing.assert_allclose(outputs["preference"][:size, :size], alone.preference, atol=1e-5)
    np.testing.assert_allclose(outputs["score"][:size], alone.score, atol=1e-5)
    assert outputs["rank"].tolist() == [*alone.rank, *[0] * (len(outputs["rank"]) - size)]


@given(sentence=sentences())
def test_a_version_that_beats_every_other_is_first_and_more_wins_never_rank_lower(any_ranker, sentence):
    (answer,) = any_ranker.predict([sentence])
    assert (np.diff(answer.wins[np.argsort(answer.rank)]) <= 0).all()
    beats = (answer.preference > 0.5) & (answer.preference.T < 0.5)
    assert all(answer.rank[beats.sum(axis=1) == len(sentence) - 1] == 1)


def test_of_two_versions_that_cannot_be_told_apart_the_later_wins(any_ranker):
    twins = sentence_of(text=TEXTS[:1] * 2, translation_id=[0, 1], parent_id=[None, None])
    assert any_ranker.predict([twins])[0].rank.tolist() == [2, 1]


@given(sentence=sentences())
def test_the_default_is_antisymmetric_and_has_no_cycles(ranker, sentence):
    (answer,) = ranker.predict([sentence])
    np.testing.assert_allclose(answer.preference + answer.preference.T, 1, atol=1e-6)
    assert all(answer.rank[a] < answer.rank[b] for a, b in np.argwhere(answer.preference > 0.5))


@pytest.mark.parametrize("second", [[0, 2, 3], [0]])
def test_compare_agrees_with_the_preference_matrix(any_ranker, second):
    size = max(2, max(second) + 1)
    columns = {
        "text": TEXTS[:4],
        "translation_id": range(4),
        "parent_id": [None, 0, 0, 2],
        "seconds": [None, 5, 9, 2],
    }
    sentence = sentence_of(**{name: list(values)[:size] for name, values in columns.items()})
    whole = trails.as_tensors([sentence])
    inputs = {"source": whole["source"]}
    for side, steps in (("first", [0, 1]), ("second", second)):
        inputs[f"{side}_count"] = np.array([len(steps)], np.int32)
        inputs |= {f"{side}_{name}": whole[name][:, np.resize(steps, 6)] for name in versions.STEP_INPUTS}
    probability = any_ranker.model.predict("compare", inputs)["probability"]
    expected = any_ranker.predict([sentence])[0].preference[1, second[-1]]
    assert probability.tolist() == pytest.approx([expected], abs=1e-5)


@pytest.mark.parametrize("name", NAMED)
def test_both_towers_are_one(name):
    model = siamese.siamese(NAMED[name], width=4, workers=3)
    tower, head = model.get_layer("tower"), model.get_layer("head")
    assert [layer for layer in model.layers if layer.weights] == [tower, head]
    assert model.count_params() == tower.count_params() + head.count_params()
    rng = np.random.default_rng(0)
    a, b = (
        [
            tf.constant(rng.normal(size=(2, 6, 4)), "float32"),
            tf.ones((2, 6), "int32"),
            tf.ones((2, 6), "bool"),
        ]
        for _ in "ab"
    )
    np.testing.assert_allclose(model([*a, *b]), keras.ops.sigmoid(head(tower(a), tower(b))), atol=1e-6)


def test_the_papers_network_has_the_papers_size():
    lstm = siamese.tower(NAMED["paper_lstm"], width=7, workers=60).get_layer("lstm")
    assert lstm.count_params() == 4 * 10 * (67 + 10 + 1)


def test_the_papers_features_keep_unknown_apart_from_zero(any_ranker):
    sentence = sentence_of(text=TEXTS[:3], seconds=[None, 0, np.e - 1], peer_rating=[2, None, 4])
    expected = {
        "source_length": [5] * 3,
        "seconds": [np.nan, 0, 1],
        "peer_rating": [2, np.nan, 4],
        "edit_distance": [np.nan, 3, 4],
    }
    found = features_of(sentence, "paper_lstm")
    assert found.keys() == expected.keys()
    for name, values in expected.items():
        np.testing.assert_allclose(found[name], values, rtol=1e-6)
    unknown, zero = any_ranker.predict([sentence_of(text=TEXTS[:2], seconds=[None, s]) for s in (None, 0)])
    assert abs(unknown.preference[0, 1] - zero.preference[0, 1]) > 1e-4


@given(sentence=sentences(most=5))
def test_agreement_matches_plain_sets(sentence):
    own = [set(text.replace(".", " .").split()) if text.isascii() else set(text) for text in sentence.text]
    found, edits = features_of(sentence), [(i, p) for i, p in enumerate(sentence.parent) if p >= 0]
    for i, words in enumerate(own):
        others = own[:i] + own[i + 1 :]
        shared = sum(len(words & theirs) for theirs in others)
        recall = shared / max(sum(map(len, others)), 1) if others else np.nan
        assert found["word_recall"][i] == pytest.approx(recall, nan_ok=True)
        added = [own[child] - own[parent] for child, parent in edits if child != i]
        wanted = sum(len(words & new) for new in added) / (sum(map(len, added)) + 1)
        assert found["word_added_by_others"][i] == pytest.approx(wanted)
        verdicts = [[w not in own[c] for c, p in edits if c != i and w in own[p]] for w in words]
        removed = sum(sum(v) / (len(v) + 1) for v in verdicts) / max(len(words), 1)
        assert found["word_removed_by_others"][i] == pytest.approx(removed)


def test_a_long_trail_keeps_its_last_six_steps():
    inputs = trails.as_tensors([sentence_of(text=[f"v{i}" for i in range(20)])])
    steps, mask = versions.from_sentences(
        {name: tf.constant(array) for name, array in inputs.items()}
    ).trails()
    assert steps[19].numpy().tolist() == list(range(14, 20))
    assert steps[2][mask[2]].numpy().tolist() == [0, 1, 2]


@pytest.mark.parametrize("size", [1, 20, 200, 1000])
def test_one_version_and_very_many(any_ranker, size):
    (answer,) = any_ranker.predict([sentence_of(text=[f"Die Datei {i % 7} ist leer." for i in range(size)])])
    assert sorted(answer.rank) == list(range(1, size + 1)) and np.isfinite(answer.score).all()
