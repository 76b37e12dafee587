"""What holds for every ranker but the paper's two."""

import numpy as np
import pandas as pd
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

import postedit
from corpora.ranking import rules, trails
from models.ranker import faults

SOURCE = "The file %s is empty."
SOUND = ["Die Datei %s ist leer.", "die Akte %s ist leer", "Die Datei %s ist voll.", "Café %s"]
FAULTY = ["", SOURCE, "Die Datei ist leer."]
# The last reads as the last sound text does.
TEXTS = [*SOUND, *FAULTY, "Cafe\u0301 %s "]


@pytest.fixture(scope="module", params=["ranker", "crowd"])
def ruled(request, runs):
    return postedit.load(request.param if request.param == "crowd" else runs(request.param))


@st.composite
def histories(draw, judged=False):
    rows = []
    for number in range(draw(st.integers(2, 8))):
        rows.append(
            {
                "translation_id": str(number),
                "parent_id": draw(st.sampled_from(["", *map(str, range(number))])),
                "text": draw(st.sampled_from(TEXTS)),
                "worker": draw(st.sampled_from(["simulated-01", "simulated-02", "stranger", ""])),
                "rank": draw(st.sampled_from([None, None, 1, 2, 3])) if judged else None,
            }
        )
    return pd.DataFrame(rows).assign(sentence_id=1, source=SOURCE)


def ranked(client, frame):
    table = client.rank(frame)
    return table.assign(candidate=rules.first_with_same_text(trails.from_frame(frame).sentences[0]))


@given(frame=histories() | histories(judged=True))
def test_identical_texts_have_one_score_and_neighbouring_ranks(ruled, frame):
    for _, copies in ranked(ruled, frame).groupby("candidate"):
        assert copies.predicted_score.nunique() == copies.wins.nunique() == 1
        assert np.ptp(copies.predicted_rank) == len(copies) - 1


@given(frame=histories(judged=True))
def test_a_judgement_holds_for_all_copies(ruled, frame):
    table = ranked(ruled, frame)
    judgement = table["rank"].astype(float).groupby(table.candidate).transform("mean").to_numpy()
    for a, b in np.argwhere(judgement[:, None] < judgement):
        assert table.predicted_rank[a] < table.predicted_rank[b]


@given(frame=histories(), data=st.data())
def test_a_worker_who_repeats_a_text_changes_no_score(ruled, frame, data):
    number = data.draw(st.integers(0, len(frame) - 1))
    frame.loc[number, "worker"] = "spammer"
    parents = data.draw(st.lists(st.sampled_from(["", *frame.translation_id]), min_size=1, max_size=3))
    repeats = frame.loc[[number] * len(parents)].assign(
        translation_id=[f"again {i}" for i in range(len(parents))], parent_id=parents
    )
    after = ruled.rank(pd.concat([frame, repeats], ignore_index=True))
    np.testing.assert_allclose(
        after.predicted_score[: len(frame)], ruled.rank(frame).predicted_score, atol=1e-5
    )


@given(texts=st.permutations(SOUND), others=st.integers(1, 4))
def test_different_workers_who_reach_the_same_text_add_agreement(ruled, texts, others):
    def lead(workers):
        columns = {"text": [*texts[1:], *[texts[0]] * len(workers)], "worker": [*"xyz", *workers]}
        frame = pd.DataFrame(columns).assign(sentence_id=1, source=SOURCE, parent_id=None)
        return ruled.rank(frame).predicted_score.iloc[-1]

    assert lead(list("abcde"[: others + 1])) > lead(["a"] * (others + 1))


@given(frame=histories() | histories(judged=True))
def test_only_the_expert_can_put_a_faulty_version_above_a_sound_one(ruled, frame):
    table = ranked(ruled, frame)
    judgement = table["rank"].astype(float).groupby(table.candidate).transform("mean")
    is_faulty = table.text.isin(FAULTY)
    assert (table.rank_reason[is_faulty] != "").all()
    for a in np.flatnonzero(is_faulty):
        beaten = ~is_faulty & (table.predicted_rank > table.predicted_rank[a])
        assert not beaten.any() or judgement[a] < judgement[beaten].max()


@given(frame=histories())
def test_a_caller_without_the_client_gets_the_same_order(ruled, frame):
    (sentence,) = trails.from_frame(frame.replace(TEXTS[-1], SOUND[-1])).sentences
    answer = ruled.model.predict("serving_default", trails.as_tensors([sentence]))
    assert answer["rank"][0].tolist() == ruled.predict([sentence])[0].rank.tolist()


@pytest.mark.parametrize(
    ("source", "text", "is_faulty"),
    [
        ("Save changes", " ", True),
        ("", "", False),
        ("Save changes", "Save changes", True),
        ("Bank of England", "Bank of England", False),
        ("Django", "Django", False),
        ("%(count)s files", "Dateien", True),
        ("%s of %d", "%2$d: %1$s", False),
        ("Hello {{ name }}", "Hallo {{name}}", False),
        ("Hello {name}", "Hallo {Name}", True),
        ('<a title="Help">Help</a>', '<a title="Hilfe">Hilfe</a>', False),
        ("<b>Help</b>", "<b>Hilfe", True),
        ("{n, plural, one {file} other {files}}", "{n, plural, one {Datei} other {Dateien}}", False),
        ("100% sure", "100 % sicher", False),
    ],
)
def test_the_graph_finds_the_plain_faults_that_the_checks_do(source, text, is_faulty):
    (sentence,) = trails.from_frame(
        pd.DataFrame({"sentence_id": [1], "source": source, "text": text})
    ).sentences
    assert rules.checked(sentence).faulty.tolist() == [is_faulty]
    assert faults.faulty(tf.constant([source]), tf.constant([text])).numpy().tolist() == [is_faulty]


@pytest.mark.parametrize(("name", "winners"), [("blanked", [0, 2]), ("judged-duplicate", [0])])
def test_the_cases_that_need_no_reading_of_the_source(ruled, cases, name, winners):
    frame = pd.read_csv(cases / f"ranker/{name}.csv", dtype=str, keep_default_na=False)
    assert sorted(ruled.best(frame).index) == winners
