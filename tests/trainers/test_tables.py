import itertools

import numpy as np
import pytest

from configs.tagger import TaggerConfig
from corpora.segments import Corpus, Segment
from models.tagger import word_features
from models.text.hashing import text_keys
from trainers.tagger import counting
from trainers.tagger.per_word import PerWord
from trainers.tagger.tables import Tables

NOUNS = {"dog": "Hund", "cat": "Katze", "bird": "Vogel", "fish": "Fisch", "mouse": "Maus"}
VERBS = {"sees": "sieht", "hears": "hört", "likes": "mag"}


def toy_corpus(with_pos=False, with_post_edits=True):
    """The translation puts its verb last, so that alignment cannot be by position alone."""
    segments = []
    for (a, b), verb in itertools.product(itertools.permutations(NOUNS, 2), VERBS):
        good = f"{NOUNS[a]} {NOUNS[b]} {VERBS[verb]} ."
        marks = ("N V N P", "N N V P") if with_pos else (None, None)
        segments.append(
            Segment("", f"{a} {verb} {b} .", good, good if with_post_edits else None, bytes(4), None, *marks)
        )
    segments.append(
        Segment(
            "",
            "unique words",
            "einmalige Wörter",
            "einmalige Wörter",
            bytes(2),
            None,
            *(["A N"] * 2 if with_pos else []),
        )
    )
    return Corpus("toy", segments, tokenized=True)


def features(tables):
    return lambda source, words: word_features.columns(word_features.observe(tables.layers, source, words))


def of_text(tables, source, translation):
    return PerWord(features(tables), True)(Corpus("", [Segment("", source, translation)], True))


def test_all_22_observed_features():
    tables = Tables(toy_corpus(with_pos=True), TaggerConfig(encoder="none"))
    found = of_text(tables, "dog sees cat . 12 Zed", "Hund Katze sieht . 12 Zed")
    keys = {
        word: int(text_keys(word))
        for word in ("dog", "sees", "cat", ".", "12", "zed", "hund", "katze", "sieht")
    }
    verb = {name: found[name][2] for name in word_features.PAPER_FEATURES}
    expected = {
        "word": keys["sieht"],
        "word-1": keys["katze"],
        "word+1": keys["."],
        "source": keys["sees"],
        "source-1": keys["dog"],
        "source+1": keys["cat"],
        "source_length": 6,
        "length": 6,
        "length_ratio": 10,
        "stopword": 1,
        "punctuation": 0,
        "proper_noun": 0,
        "digit": 0,
        "longest_from": 2,
        "longest_to": 3,
        "source_longest_from": 3,
        "source_longest_to": 2,
        "backoff": 7,
        "backoff-1": 7,
        "backoff+1": 7,
        "class": 4,
        "source_class": 4,
    }
    assert verb == expected and len(expected) == 22
    assert found["source"].tolist() == [keys[word] for word in ("dog", "cat", "sees", ".", "12", "zed")]
    assert [found[name].tolist().index(1) for name in ("punctuation", "digit", "proper_noun")] == [3, 4, 5]
    assert of_text(tables, "", "Hund . Hund Neu Hund")["backoff"].tolist() == [7, 4, 3, 1, 2]


@pytest.mark.parametrize("with_post_edits", [True, False])
def test_a_training_segment_does_not_see_its_own_counts(with_post_edits):
    corpus = toy_corpus(with_post_edits=with_post_edits)
    tables = Tables(corpus, TaggerConfig(word_classes=3))

    def inputs(source, words):
        observed = word_features.observe(tables.layers, source, words)
        edits = tables.layers["edits"](word_features.edit_keys(observed))
        return {
            "ngrams": observed.translation.ending,
            "links": observed.alignment.links,
            "edits": edits[:, 0],
        }

    left_out, whole = tables.out_of_fold(inputs), PerWord(inputs, True)(corpus)
    for name in ("ngrams", "links", "edits"):
        assert not left_out[name][-2:].any() and whole[name][-2:].any() and left_out[name][:-2].any()


def test_induced_classes_group_words_that_stand_in_like_places():
    tables = Tables(toy_corpus(), TaggerConfig(encoder="none", word_classes=3))
    classes = of_text(tables, "", "sieht hört mag Hund")["class"]
    assert np.ptp(classes[:3]) == 0 and classes[3] != classes[0]


def test_segments_beyond_the_sample_are_counted_and_never_left_out():
    corpus = toy_corpus()
    rest = corpus.having([Segment("", "new dog", "neuer Hund", "neu Hund", b"\1\0")] * 3)
    tables = Tables(corpus, TaggerConfig(word_classes=3), rest)

    def counts(source, words):
        observed = word_features.observe(tables.layers, source, words)
        edits = tables.layers["edits"](word_features.edit_keys(observed))
        return {"ngrams": observed.translation.ending[:, 0], "edits": edits[:, 0]}

    found = PerWord(counts, True)(Corpus("", [Segment("", "new dog", "neuer neu Hund")], True))
    assert found["ngrams"].tolist() == [0, 3, 27] and found["edits"].tolist() == [[0, 3], [0, 0], [27, 0]]
    assert not tables.out_of_fold(counts)["ngrams"][-2:].any()


def test_counting_keeps_the_commonest_keys_within_its_bound(monkeypatch):
    monkeypatch.setattr(counting, "MOST_KEYS", 20)
    batches = [(np.array([[1, 2], [1, 100 + i], [200 + i, 300 + i]]), np.array([0, 1, 0])) for i in range(50)]
    keys, counts = counting.count_commonest(batches, 2)
    assert len(keys) == 20 and keys[:2].tolist() == [1, 2] and counts[:2].tolist() == [[50, 50], [50, 0]]
