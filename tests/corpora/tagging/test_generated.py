import itertools

import pytest

from corpora.tagging.generated import marking, mixes
from corpora.tagging.generated.generator import Generator
from corpora.tagging.reading import EXAMPLE, read_corpus
from corpora.tagging.segments import Error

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
