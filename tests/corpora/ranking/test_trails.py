import numpy as np
import pytest

from configs.errors import UserError
from corpora.ranking.judgements import known_wins, tied_pairs
from corpora.ranking.trails import read_trails
from corpora.ranking.votes import read_judged

LINKED = "sentence_id,source,text,translation_id,parent_id\n"


def with_column(name, cells, separator=";"):
    rows = [
        ["sentence_id", "source", "text", name],
        *(["1", "s", f"v{i}", f'"{c}"'] for i, c in enumerate(cells)),
    ]
    return "\n".join(separator.join(row) for row in rows)


def test_without_parent_ids_each_version_edits_the_one_before(write):
    first, second = read_trails(write("t.csv", "sentence_id,source,text\n007,s,a\n7,t,b\n007,,c\n")).sentences
    assert (first.id, first.source, first.text, first.parent.tolist()) == ("007", "s", ["a", "c"], [-1, 0])
    assert (second.id, second.rows.tolist()) == ("7", [1])
    assert np.isnan([*first.seconds, *first.peer_rating, *first.quality]).all()


def test_ids_that_pandas_saved_as_floats_still_match(write):
    (sentence,) = read_trails(write("t.csv", f"{LINKED}1,s,a,7,\n1,s,b,007,7.0\n1,s,c,8,007\n")).sentences
    assert sentence.parent.tolist() == [-1, 0, 1]


def test_a_parent_may_come_later_in_the_file(write):
    (sentence,) = read_trails(write("t.csv", f"{LINKED}1,s,a,x,y\n1,s,b,y,\n")).sentences
    assert sentence.parent.tolist() == [1, -1]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,s,a,x,\n1,s,b,y,z\n", "line 3: parent_id 'z' is no row's translation_id"),
        ("1,s,a,x,\n2,t,b,y,x\n", "line 3: parent_id 'x' belongs to another sentence"),
        ("1,s,c,w,x\n1,s,a,x,y\n1,s,b,y,x\n", "line 3: 'x' is its own ancestor"),
        ("1,s,a,x,x\n", "line 2: 'x' is its own ancestor"),
        ("1,s,a,x,\n1,s,b,x,\n", "line 3: translation_id 'x' is repeated from line 2"),
        ("1,s,a,x,\n1,t,b,y,\n", "line 3: the source differs from that on line 2"),
        (",s,a,x,\n", "line 2: sentence_id is empty"),
        pytest.param("1,s,a,,\n" * 1001, "line 1002: .* limit of 1,000", id="too many"),
    ],
)
def test_mistakes_name_the_row(rows, message, write):
    with pytest.raises(UserError, match=message):
        read_trails(write("t.csv", LINKED + rows))


@pytest.mark.parametrize(
    ("cells", "separator"),
    [
        (["1234.5", "", "2"], ","),
        (["１２３４．５", "", "2"], ","),
        (["1234,5", "NA", "2"], ","),
        (["1,234.5", "n/a", " 2 "], ","),
        (["1.234,50", "-", "2,000"], ";"),
        (["1 234,5", "", "2e0"], ";"),
    ],
)
def test_numbers_in_any_spelling(cells, separator, write):
    (sentence,) = read_trails(write("t.csv", with_column("seconds", cells, separator))).sentences
    np.testing.assert_array_equal(sentence.seconds, [1234.5, np.nan, 2])


@pytest.mark.parametrize(
    ("column", "cells", "message"),
    [
        ("seconds", ["1,234", "2"], "line 2: .*decimals or thousands"),
        ("seconds", ["1", "-1"], "line 3: seconds is negative"),
        ("score", ["1", "inf"], "line 3: score is 'inf'"),
        ("rank", ["first"], "line 2: rank is 'first'"),
        ("timestamp", ["01/02/2024", "02/01/2024"], "the day or the month first"),
        ("timestamp", ["2024-01-01", "soon"], "line 3: timestamp is 'soon'"),
    ],
)
def test_an_ambiguous_or_wrong_cell_is_named(column, cells, message, write):
    with pytest.raises(UserError, match=message):
        read_trails(write("t.csv", with_column(column, cells, ",")))


@pytest.mark.parametrize(
    "times",
    [
        ["2024-02-01T10:00:00Z", "2024-01-13T10:00:00Z", "2024-02-01T12:00:00+03:00"],
        ["01/02/2024 10:00", "13/01/2024 10:00", "01/02/2024 09:00"],
        ["2/1/2024 1:00 PM", "1/13/2024 10:00 AM", "2/1/2024 9:00 AM"],
        ["02.03.24", "12.01.24", "01.02.24"],
        ["1 Feb 2024 10:00", "January 13, 2024", "1 Feb 2024 9:00"],
        ["1700000300", "999999999", "1700000200.5"],
    ],
)
def test_timestamps_set_the_order(times, write):
    (sentence,) = read_trails(write("t.csv", with_column("timestamp", times))).sentences
    assert sentence.text == ["v1", "v2", "v0"]


def test_a_lower_rank_and_a_higher_score_are_better(write):
    for column, cells in (("rank", ["2", "1", "", "2"]), ("score", ["0", "5", "", "0"])):
        (sentence,) = read_trails(write("t.csv", with_column(column, cells))).sentences
        assert np.argwhere(known_wins(sentence)).tolist() == [[1, 0], [1, 3]]
        assert tied_pairs(sentence) == 1


def test_votes_are_counted_and_checked(write):
    trails = write("t.csv", f"{LINKED}1,s,a,x,\n1,s,b,y,x\n2,t,c,z,\n")
    header = "sentence_id,first,second,better\n"
    votes = write("v.csv", f"{header}1,x,y,second\n1,y,x,First\n1,x,y,x\n1,x,y,tie\n9,p,q,first\n")
    sentence = read_judged(trails, votes).sentences[0]
    assert (sentence.votes.tolist(), tied_pairs(sentence)) == ([[0, 1], [2, 0]], 1)
    for row, message in (
        ("1,x,q,first", "'q' is not"),
        ("1,x,z,first", "one sentence"),
        ("1,x,y,both", "better is"),
    ):
        with pytest.raises(UserError, match=f"v.csv, line 2: .*{message}"):
            read_judged(trails, write("v.csv", header + row))
