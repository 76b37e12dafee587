import itertools
import random

import pytest

from corpora.segments import Error
from corpora.tagging.reading import EXAMPLE, read_corpus
from trainers.material.generated import english, marking, mixes
from trainers.material.generated.generator import Generator

GERMAN = {s.source: s.post_edit for s in read_corpus(EXAMPLE).segments}


def twins(mix, count, seed=0):
    return list(itertools.islice(Generator({"de": GERMAN}, mix, seed), count))


@pytest.mark.parametrize("mix", [mixes.SENTENCES, mixes.INTERFACE])
def test_a_twin_differs_from_its_correct_text_and_its_spans_lie_within_it(mix):
    drawn = twins(mix, 400)
    assert drawn == twins(mix, 400) != twins(mix, 400, seed=1)
    for correct, changed in drawn:
        assert (correct.wrong, correct.errors) == (0, ())
        assert (correct.source, correct.translation) != (changed.source, changed.translation)
        assert changed.wrong == (changed.id not in ("slip", "correct"))
        assert all(0 <= e.start < e.end <= len(getattr(changed, e.side)) for e in changed.errors)
    assert len({changed.id for _, changed in drawn}) > 12


def test_a_neighbour_is_the_right_translation_of_another_source():
    mix = mixes.SENTENCES._replace(kinds={"neighbour": 1}, into_english=0)
    for correct, changed in twins(mix, 30):
        assert GERMAN[correct.source] == correct.translation != changed.translation
        assert changed.source == correct.source
        assert changed.translation in GERMAN.values()


def test_an_omission_is_marked_on_the_source_and_a_wrong_word_on_the_translation():
    omitted = marking.mistranslated("", "Do not save", "Speichern", None, "Do save")
    assert omitted.errors == (Error("source", 3, 6, True),)
    wrong = marking.mistranslated("", "Close it", "Öffne es", "Schließe es", None)
    assert wrong.errors == (Error("translation", 0, 5, True),)


ANIMALS = {
    "dog": "Hund",
    "horse": "Pferd",
    "mouse": "Maus",
    "goat": "Ziege",
    "bird": "Vogel",
    "tiger": "Raubkatze",
}
DEEDS = {"sleeps": "schläft", "sings": "trällert", "waits": "wartet", "eats": "frisst", "runs": "rennt"}
STORIES = {
    f"and so it is that the {animal} {deed}": f"und so ist es dass {ANIMALS[animal]} {DEEDS[deed]}"
    for animal in ANIMALS
    for deed in DEEDS
}


def changed_stories(kind):
    mix = mixes.SENTENCES._replace(kinds={kind: 1}, into_english=0)
    return list(itertools.islice(Generator({"de": STORIES}, mix, seed=0), 20))


def test_an_omitted_word_is_marked_at_the_source_word_that_it_translated():
    for correct, changed in changed_stories("omitted_counterpart"):
        [error] = changed.errors
        [lost] = set(correct.translation.split()) - set(changed.translation.split())
        assert (error.side, error.major) == ("source", True)
        assert (ANIMALS | DEEDS)[changed.source[error.start : error.end]] == lost


def test_a_word_left_in_the_source_language_stands_where_its_translation_stood():
    for correct, changed in changed_stories("left_in_source_language"):
        pairs = zip(changed.translation.split(), correct.translation.split(), strict=True)
        [(left, right)] = [(ours, theirs) for ours, theirs in pairs if ours != theirs]
        assert (ANIMALS | DEEDS)[left.lower()] == right


def test_faults_of_grammar_need_editing_and_say_nothing_of_the_meaning():
    for correct, changed in twins(mixes.GRAMMAR, 100):
        assert changed.post_edit == correct.translation != changed.translation
        assert (changed.wrong, changed.errors) == (None, None)


@pytest.mark.parametrize(
    ("text", "swapped"),
    [
        ("The dog chased the man.", "The man chased the dog."),
        ("Prices rose from 40 to 400 euros.", "Prices rose from 400 to 40 euros."),
        ("We saw Paris and Rome.", None),
    ],
)
def test_roles_are_swapped_only_where_that_changes_the_meaning(text, swapped):
    assert english.swapped_roles(text, None, random.Random(0)) == swapped
