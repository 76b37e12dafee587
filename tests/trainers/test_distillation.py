import dataclasses

import numpy as np
import pytest
import scipy.special

from configs import loading
from configs.errors import UserError
from corpora.segments import Segment
from export.pretrained.adapter import read_tagger
from trainers.multilingual_small_preset import CONFIG
from trainers.pretrained_tagger import curriculum, distillation, preset
from trainers.pretrained_tagger.encoding import Encoder
from trainers.pretrained_tagger.lessons import Batch, Lesson, Treatment


def test_a_student_learns_the_teachers_answers_beside_the_labels(runs, tmp_path, monkeypatch):
    segment, teacher = Segment("", "Open the file", "Öffnen Sie Akte", tags=bytes([0, 0, 1])), runs("encoder")
    lessons = [Lesson([segment]), Lesson([segment], Treatment(error_shift=1.8))]
    said = scipy.special.expit(Encoder(read_tagger(teacher))([segment])["word"][:, 0])
    for _ in range(2):
        of_people, generated = np.split(
            Batch.of(distillation.taught_by(str(teacher), lessons, tmp_path)).word, 2
        )
        np.testing.assert_allclose(of_people, 0.75 * said + [0, 0, 0.25], atol=2e-3)
        np.testing.assert_allclose(generated, said, atol=2e-3)
        # A restart does not ask again.
        monkeypatch.setattr(distillation, "_opinions", None)


def test_a_finished_run_is_not_taken_for_one_of_another_size(tmp_path):
    (tmp_path / "round-1").mkdir()
    short = dataclasses.replace(CONFIG, encoder_steps=40, encoder_learning_rate=0.001)
    (tmp_path / "round-1/config.yaml").write_text(loading.to_yaml(short))
    (tmp_path / "round-1/metrics.json").write_text('{"dev": {}}')
    rounds = [curriculum.DISTILLATION]
    assert preset.train_preset(CONFIG, tmp_path, 0.01, rounds) == (tmp_path / "round-1", {"dev": {}})
    with pytest.raises(UserError, match="another size"):
        preset.train_preset(CONFIG, tmp_path, 1, rounds)
