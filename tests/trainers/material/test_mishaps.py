import numpy as np

from corpora.ranking import trails
from trainers.material.generated import marking
from trainers.material.mishaps import mishaps


def twins(source, wrong_source):
    right = marking.correct(marking.Pair(source, "Abmelden"))
    return right, marking.mistranslated("neighbour", wrong_source, "Anmelden", "Abmelden", None)


def test_the_last_version_is_wrong_nearly_as_often_as_it_is_right():
    sentences = trails.from_frame(mishaps([twins("Log out", "Log out")] * 500, seed=0)).sentences
    assert all(sentence.text[np.argmax(sentence.quality)] == "Abmelden" for sentence in sentences)
    assert 0.35 < np.mean([sentence.text[-1] == "Anmelden" for sentence in sentences]) < 0.5


def test_a_twin_of_another_source_is_no_version():
    frame = mishaps([twins("Log out", "Log in"), twins("Sign out", "Sign out")], seed=0)
    assert set(frame.source) == {"Sign out"}
