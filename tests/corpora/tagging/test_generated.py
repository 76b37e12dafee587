import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.tagging import generated, labels
from corpora.tagging.generated import Pair
from corpora.tagging.segments import Corpus, Segment

PAIR = Pair(
    ["Ann", "has", "12", "cats", "."], ["Ann", "hat", "12", "Katzen", "."], [(i, i) for i in range(5)]
)
OTHER = Pair(["Rain", "."], ["Regen", "."], [(0, 0)])


def bad(tags, text):
    return [word for word, tag in zip(text.split(), tags, strict=True) if tag]


@pytest.mark.parametrize(
    ("change", "words", "source_words", "hter"),
    [
        (generated.correct, [], [], 0),
        (generated.copied, ["has", "cats"], ["has", "cats"], 0.4),
        (generated.unrelated, ["Regen"], ["Ann", "has", "12", "cats"], 0.8),
        (generated.changed_number, ["11"], ["12"], 0.2),
        (generated.wrong_word, ["Regen"], ["cats"], 0.2),
        (generated.truncated, [], ["12", "cats"], 0.4),
    ],
)
def test_each_failure_is_labelled(change, words, source_words, hter):
    segment = change(PAIR, OTHER, random.Random(7 if change is generated.truncated else 0))
    assert bad(segment.tags, segment.translation) == words
    assert bad(segment.source_tags, segment.source) == source_words and segment.hter == hter
    assert any(segment.gap_tags) == (change is generated.truncated)


@given(st.integers(0, 1000))
def test_labels_fit_the_words_in_both_forms(seed):
    texts = (
        [" ".join(pair.source) for pair in (PAIR, OTHER)],
        [" ".join(p.translation) for p in (PAIR, OTHER)],
    )
    corpus = Corpus("c", [Segment("1", s, t, t) for s, t in zip(*texts, strict=True)] * 30, True)
    made = list(generated.generate(corpus, [PAIR.links, OTHER.links] * 30, seed))
    assert len(made) > 15
    for s in [*made, *generated.resplit(made, labels.at_spaces)]:
        assert len(s.tags) == len(s.gap_tags) - 1 == len(s.translation.split())
        assert len(s.source_tags) == len(s.source.split()) and 0 <= s.hter <= 1


def test_tokenized_text_is_spelled_as_typed():
    assert (
        generated.as_typed('He said " no " , didn \'t he ? 我 爱 北京 。')
        == 'He said "no", didn\'t he?我爱北京。'
    )
