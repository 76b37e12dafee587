import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from corpora.segments import split_at_spaces
from models.text.words import split_texts, split_words

TEXTS = st.lists(
    st.text(max_size=20) | st.text(" a1.-{}%<>\u00a0\u0301\u200d🙂文\0", max_size=20), max_size=4
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't stop, (please)...", "Don't|stop|,|(|please|)|..."),
        ("E-Mail costs 1,234.50 € at 10:30.", "E-Mail|costs|1,234.50|€|at|10:30|."),
        ("See https://example.org/a?b=1.", "See|https://example.org/a?b=1|."),
        ("Hi{name}%1$s%(n)d{{ x }}${y}&amp;", "Hi|{name}|%1$s|%(n)d|{{ x }}|${y}|&amp;"),
        ('<b>a</b><x id="1 2"/> 1 < 2', '<b>|a|</b>|<x id="1 2"/>|1|<|2'),
        ("文件が空です。OK", "文|件|が|空|で|す|。|OK"),
        ("ไม่มี", "ไ|ม่|มี"),
        ("नेपाली भाषा। ශ්\u200dරී", "नेपाली|भाषा|।|ශ්\u200dරී"),
        ("cafe\u0301  👩🏽\u200d💻 🇩🇪\u00a0x", "cafe\u0301|👩🏽\u200d💻|🇩🇪|x"),
    ],
)
def test_raw_text(text, words):
    assert split_texts([text]) == [words.split("|")]


@pytest.mark.parametrize("tokenized", [False, True])
@given(texts=TEXTS)
def test_offsets_point_at_the_words(tokenized, texts):
    words = split_words(tf.constant(texts, tf.string), tokenized)
    found = [[] for _ in texts]
    for text, row, position, start, end in zip(*(column.numpy() for column in words[:5]), strict=True):
        assert texts[row][start:end] == text.decode() != "" and position == len(found[row])
        found[row].append(text.decode())
    assert words.lengths.numpy().tolist() == list(map(len, found))
    for text, own in zip(texts, found, strict=True):
        if tokenized:
            assert own == split_at_spaces(text)
        assert list(filter(str.isalnum, "".join(own))) == list(filter(str.isalnum, text))
