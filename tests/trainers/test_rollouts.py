"""The batched roll-outs against a plain loop written from Algorithm 1 of the paper."""

import dataclasses

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from configs.tagger import NAMED
from models.tagging.cost_sensitive import CostSensitiveHead
from trainers.tagging import imitation, rollouts
from trainers.tagging.classifier import Classifier, Instances


def structural_score(weights, tags):
    """The six structural features, read off the tags so far."""
    third, second, last = [2, 2, 2, *tags][-3:]
    values = [last, second, third, 3 * second + last, 9 * third + 3 * second + last, min(sum(tags), 15)]
    return sum(weights[start + value] for start, value in zip([0, 3, 6, 9, 18, 45], values, strict=True))


def predict(weights, observed, gold, expert, tags=()):
    tags = list(tags)
    for t in range(len(tags), len(gold)):
        tags.append(int(gold[t] if expert[t] else observed[t] + structural_score(weights, tags) > 0))
    return tags


def f1(gold, tags, label):
    right = sum(g == t == label for g, t in zip(gold, tags, strict=True))
    total = list(gold).count(label) + list(tags).count(label)
    return 2 * right / total if total else 1


def plain_loss(name, golds, sequences, s):
    if name == "sentence_f1_mult":
        return 1 - np.prod([f1(golds[s], sequences[s], label) for label in set(golds[s])])
    gold, tags = ([tag for sequence in side for tag in sequence] for side in (golds, sequences))
    if name == "corpus_f1_mult":
        return 1 - f1(gold, tags, 0) * f1(gold, tags, 1)
    return 1 - (np.corrcoef(gold, tags)[0, 1] if len(set(gold)) == len(set(tags)) == 2 else 0)


HEAD = CostSensitiveHead("all", 1)


@pytest.mark.parametrize("loss", rollouts.LOSSES)
@given(
    lengths=st.lists(st.integers(0, 22), min_size=1, max_size=4),
    p=st.sampled_from([0, 0.5, 1]),
    seed=st.integers(0, 99),
)
def test_batched_costs_equal_those_of_the_plain_loop(loss, lengths, p, seed):
    rng, size = np.random.default_rng(seed), sum(lengths)
    # Quarters add up exactly, so rounding cannot tell the two apart.
    weights, observed = rng.integers(-4, 5, 61) / 4, rng.integers(-8, 12, size) / 4
    HEAD.structural.assign(weights)
    gold = (rng.random(size) < 0.3).astype(np.int8)
    learned = rollouts.Policy(np.array(lengths), gold, observed, HEAD.state_scores().numpy())
    rolling_in, rolling_out = learned.mixed_with_expert(p, rng), learned.mixed_with_expert(p, rng)
    trajectory = rollouts.roll_in(rolling_in)

    parts = [
        np.split(a, np.cumsum(lengths)[:-1]) for a in (observed, gold, rolling_in.expert, rolling_out.expert)
    ]
    rolled_in = [predict(weights, o, g, expert) for o, g, expert, _ in zip(*parts, strict=True)]
    costs = []
    for s, (o, g, _, expert) in enumerate(zip(*parts, strict=True)):
        for t in range(len(g)):
            for action in (0, 1):
                sequence = predict(weights, o, g, expert, [*rolled_in[s][:t], action])
                costs.append(plain_loss(loss, parts[1], [*rolled_in[:s], sequence, *rolled_in[s + 1 :]], s))
    assert trajectory.tags.tolist() == [tag for tags in rolled_in for tag in tags]
    np.testing.assert_allclose(
        rollouts.roll_out_costs(rolling_out, trajectory, loss).ravel(), costs, atol=1e-9
    )


def test_the_exported_decoder_follows_the_plain_loop():
    rng = np.random.default_rng(0)
    weights, observed = rng.integers(-4, 5, 61) / 4, rng.integers(-8, 12, (5, 40)) / 4
    HEAD.structural.assign(weights)
    tags = (HEAD.decode(tf.constant(observed, tf.float32)) > 0).numpy().astype(int)
    assert tags.tolist() == [predict(weights, row, [0] * 40, [False] * 40) for row in observed]


def test_a_sentence_with_no_bad_word_is_judged_by_f1_ok_alone():
    clean, one_false_alarm = np.array([[4, 0, 0, 0], [3, 1, 0, 0]])
    assert rollouts.sentence_f1_mult(clean, 0) == 0
    assert rollouts.sentence_f1_mult(one_false_alarm, 0) == pytest.approx(1 / 7)


def test_the_expert_fades_by_beta_and_examples_are_aggregated(monkeypatch):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(8000, 2)).astype(np.float32)
    words = Instances(features, (features[:, 0] > 0.5).astype(np.int8), np.full(800, 10))
    config = dataclasses.replace(
        NAMED["paper"], beta=0.3, iterations=3, loss="zero_one", head_learning_rate=0.3
    )
    classifier, shares, examples = Classifier(CostSensitiveHead("all", 2), config, words), [], []
    monkeypatch.setattr(
        imitation, "roll_in", lambda policy: shares.append(policy.expert.mean()) or rollouts.roll_in(policy)
    )
    assert [len(examples) for _ in imitation.v_dagger(words, classifier, config, examples)] == [1, 2, 3]
    assert shares == pytest.approx([1, 0.7, 0.49], abs=0.02)
    assert (examples[0].advantage == 2 * words.gold - 1).all()
    assert (rollouts.roll_in(classifier.policy(words)).tags == words.gold).mean() > 0.97
