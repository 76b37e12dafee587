"""The graph's patterns fit RE2's automaton, and find what the plain way to write them would."""

import os
import subprocess
import sys

import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st

from models.pretrained_tagger import word_pieces
from models.ranker import faults
from models.text.words import find_all

PLAIN_TOKEN = rf"[{word_pieces._ALONE}]|[^{word_pieces._ALONE}\p{{Z}}\s]{{1,100}}"
PLAIN_PROSE = (
    r"(?s)(.*\s)?\pL{2,}\s+\p{Ll}{4,}[.,!?]*(\s.*)?|(\pL{2,}[.,!?]*\s+){4}\pL{2}.*|(\PL*\p{Lo}){16}.*"
)
PARTS = [
    *" \n\u00a0.,-1aoAOßÉǅʰ字あ\u0301😀",
    "word",
    "Word ",
    "слово ",
    "あいうえおかきく",
    "é" * 99,
    "x" * 100,
]
TEXTS = st.lists(st.lists(st.sampled_from(PARTS), max_size=12).map("".join), max_size=30)


@settings(max_examples=15)
@given(TEXTS)
def test_they_find_what_the_plain_patterns_find(texts):
    texts = tf.constant([*texts, "Open this file", "Wi-Fi", "あいうえ" * 4, "y" * 201], tf.string)
    for ours, plain in zip(word_pieces._tokens(texts), find_all(texts, PLAIN_TOKEN), strict=True):
        assert ours.numpy().tolist() == plain.numpy().tolist()
    assert (faults.is_prose(texts) == tf.strings.regex_full_match(texts, PLAIN_PROSE)).numpy().all()


def test_re2_logs_no_error_for_text_of_many_scripts():
    script = """
from serving.runners.importing import import_tensorflow_alone
import_tensorflow_alone()
import tensorflow as tf
from models.pretrained_tagger import word_pieces
from models.ranker import faults
from models.text.words import split_words
texts = tf.constant(["Open the file", "Открыть файл", "ファイルを開く", "فتح الملف", "फ़ाइल खोलें"])
split_words(texts, tokenized=False), word_pieces._tokens(texts), faults.faulty(texts, texts)
"""
    loud = os.environ | {"TF_CPP_MIN_LOG_LEVEL": "0"}
    done = subprocess.run([sys.executable, "-c", script], env=loud, capture_output=True, check=True)
    assert b"DFA" not in done.stderr
