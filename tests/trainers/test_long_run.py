import dataclasses
import random

import numpy as np
import pytest

from configs import loading, tagger
from corpora.segments import Error, Segment
from corpora.tagging.context import MARK
from corpora.tagging.reading import EXAMPLE, read_corpus
from export.pretrained.backbone import on_backbone
from trainers.material.catalogues import Entry
from trainers.pretrained_tagger import curriculum
from trainers.pretrained_tagger.lessons import Batch, Lesson, Treatment
from trainers.pretrained_tagger.long_run import training
from trainers.pretrained_tagger.long_run.draws import in_turn
from trainers.pretrained_tagger.long_run.real_strings import Case


def test_every_row_has_its_turn_before_any_has_another():
    drawn = [row for number in range(10) for row in in_turn(range(20), 6, number, seed=0)]
    assert all(sorted(drawn[start : start + 20]) == list(range(20)) for start in (0, 20, 40))
    assert drawn[:20] != drawn[20:40]


def test_a_context_is_there_half_of_the_time_and_never_holds_the_strings_own_language():
    entry = Entry("theme", "Light", "", {"pt": "Claro", "pt-BR": "Clara", "de": "Hell"})
    case = Case([Segment("", "Light", "Claro"), Segment("", "Light", "Luz")], entry, "pt")
    rng = random.Random(0)
    sources = [{segment.source for segment in case.as_met(rng)} for _ in range(400)]
    assert all(len(own) == 1 for own in sources)
    assert set.union(*sources) == {
        "Light",
        f"Light {MARK} theme",
        f"Light {MARK} Hell",
        f"Light {MARK} theme {MARK} Hell",
    }
    assert 0.45 < sources.count({"Light"}) / len(sources) < 0.6


def test_text_without_a_post_edit_calls_no_word_ok():
    rated = Segment(
        "", "Open the file now", "Öffne die Akte jetzt", errors=(Error("translation", 10, 14, True),)
    )
    batch = Batch.of([Lesson([rated], Treatment(unmarked_edits=0.2)), Lesson([rated])])
    np.testing.assert_array_equal(batch.word[:4], [np.nan, np.nan, 1, np.nan])
    np.testing.assert_allclose(batch.bad_share, [0.25 + 0.2 * 0.75, np.nan])


@pytest.mark.full
def test_an_interrupted_run_ends_with_the_weights_of_an_unbroken_one(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_CHECKPOINTS_A_DRAW", 2)
    config = dataclasses.replace(loading.updated(tagger.NAMED["encoder"], tiny_encoder, ""), batch_pieces=300)
    treatments = [Treatment(), Treatment(unmarked_edits=0.1)] * 50
    lessons = curriculum.prepared(
        [
            Lesson([segment], own)
            for segment, own in zip(read_corpus(EXAMPLE).segments, treatments, strict=True)
        ]
    )
    model = on_backbone(config)
    start = model.get_weights()

    def learn(folder, figures):
        model.transformer.set_merged(False)
        model.set_weights(start)
        history = training.learn(model, lambda number: in_turn(lessons, 40, number, 0), 2, figures, folder)
        return history, model.get_weights()

    def interrupted(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        learn(tmp_path, interrupted)
    (history, resumed), (expected, unbroken) = (learn(folder, lambda _: {}) for folder in (tmp_path, None))
    assert history == expected and [scores["draw"] for scores in history] == [1, 2]
    assert any((before != after).any() for before, after in zip(start, unbroken, strict=True))
    for ours, theirs in zip(resumed, unbroken, strict=True):
        np.testing.assert_array_equal(ours, theirs)
