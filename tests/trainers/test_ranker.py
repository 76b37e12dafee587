"""A ranker that builds on a tagger, or on another ranker."""

import keras
import numpy as np
import pandas as pd
import pytest
import scipy.special
import tensorflow as tf

import postedit
from configs import loading, ranker
from corpora import trained_on
from corpora.ranking.trails import read_trails, texts_of
from export.release import validation
from export.signatures import LiveModel
from models.ranker.verdicts import judge_with
from serving import locations
from trainers.ranker import curriculum, fitting, starting
from trainers.ranker.judged_pairs import judged_pairs


def test_steps_carry_the_verdicts_of_a_tagger_and_its_spans_are_reasons(runs, crowd_file):
    model = keras.saving.load_model(runs("reading_ranker") / "model.keras")
    validation.validate(runs("reading_ranker") / "export/1", LiveModel(model))
    sentences = read_trails(crowd_file).sentences[:20]
    sources, texts = zip(*texts_of(sentences), strict=True)
    records = postedit.load(runs("encoder")).tag(sources, texts)
    features = judge_with(model.tagger)(tf.constant(sources), tf.constant(texts))["features"]
    expected = [[record["error_probability"], record["hter"]] for record in records]
    np.testing.assert_allclose(scipy.special.expit(features[:, :2]), expected, atol=2e-3)
    reasons = [
        r for answer in postedit.load(runs("reading_ranker")).predict(sentences) for r in answer.reason
    ]
    assert any(reason.startswith("likely wrong") for reason in reasons)
    for reason, text, record in zip(reasons, texts, records, strict=True):
        assert reason or record["error_probability"] < 0.5
        if reason.startswith("likely wrong"):
            assert record["error_probability"] >= 0.5
            assert reason.removeprefix("likely wrong: ").rstrip("…") in text


def test_a_tagger_reads_each_distinct_pair_once():
    class Counting:
        def call(self, inputs):
            return {
                "hter": tf.fill(tf.shape(inputs["source"]), tf.cast(tf.size(inputs["source"]), "float32"))
            }

    verdicts = judge_with(Counting())(tf.constant(list("ssst")), tf.constant(list("abaa")))
    assert verdicts["features"].numpy().ravel().tolist() == [3] * 4


def test_a_ranker_with_a_tagger_takes_sentences_that_are_all_empty(runs):
    frame = pd.DataFrame({"sentence_id": 1, "source": "", "text": ["", " "]})
    assert postedit.load(runs("reading_ranker")).rank(frame).predicted_rank.tolist() == [2, 1]


def test_training_begins_with_the_answers_of_its_start(crowd_file):
    sentences = read_trails(crowd_file).sentences
    start = starting.start_of(loading.resolve(ranker.NAMED, "default", ["start_from=crowd"]))
    described = fitting.describe_all(sentences, start.config)
    fresh = fitting.new_ranker(described, judged_pairs(sentences), start)
    shipped = postedit.load("crowd").predict(sentences)
    for ours, theirs in zip(fitting.preferences(fresh, described, sentences), shipped, strict=True):
        np.testing.assert_allclose(ours, theirs.preference, atol=1e-5)


def test_a_ranker_learns_workers_and_ratings_that_its_start_never_knew(crowd_file, tmp_path):
    postedit.train_ranker(crowd_file, tmp_path, start_from="crowd", epochs=3, keep="last")
    frame, client = pd.read_csv(crowd_file).drop(columns="rank"), postedit.load(tmp_path)
    scores = client.rank(frame).predicted_score
    for change in ({"peer_rating": None}, {"worker": "other " + frame.worker}):
        assert (client.rank(frame.assign(**change)).predicted_score - scores).abs().max() > 1e-3
    rows = [trained_on.read(locations.trained_on_file(name)) for name in (tmp_path, "crowd")]
    assert np.isin(rows[1], rows[0]).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hter_from": "crowd"}, "is no tagger"),
        ({"hter_from": "multilingual-ranker"}, "is no tagger"),
        ({"start_from": "multilingual"}, "is no ranker"),
        ({"start_from": "crowd", "units": 4}, "units has no effect with start_from=crowd"),
    ],
)
def test_a_wrong_start_is_refused(crowd_file, tmp_path, settings, message):
    with pytest.raises(postedit.UserError, match=message):
        postedit.train_ranker(crowd_file, tmp_path, **settings)


def test_human_roots_leave_every_other_edit_with_its_parent(crowd_file):
    crowd = pd.read_csv(crowd_file)
    parents = curriculum.with_human_roots(crowd, seed=0).parent_id
    assert parents.dropna().equals(crowd.parent_id[parents.notna()])
    assert parents.count() / crowd.parent_id.count() == pytest.approx(2 / 3, abs=0.1)
