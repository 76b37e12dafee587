import functools

import keras
import numpy as np
import pytest
import sentencepiece
import tensorflow as tf
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from configs import loading, tagger
from export.pretrained.backbone import on_backbone
from models.pretrained_tagger import blocks, windows
from models.pretrained_tagger.pieces import Pieces
from models.pretrained_tagger.sentence_pieces import END, START
from models.text.words import split_words
from tests.backbones import encoded, write_backbone


@pytest.fixture(scope="module")
def untrained(tmp_path_factory):
    def build(model_type):
        folder = write_backbone(tmp_path_factory.mktemp("backbone"), model_type)
        sizes = {"backbone": folder, "layers": 2, "adapted_layers": 1, "lora_rank": 4}
        return folder, on_backbone(loading.updated(tagger.NAMED["encoder"], sizes, "test"))

    return functools.cache(build)


@pytest.mark.parametrize(("model_type", "first_position"), [("bert", 0), ("xlm-roberta", 2)])
def test_the_layers_compute_what_a_plain_bert_does(model_type, first_position, untrained):
    folder, model = untrained(model_type)
    sides = [["Öffnen Sie die Datei jetzt.", "Ja"], ["Open the file now.", "Yes"]]
    cover = model.cover(*(model.cutter.cut(split_words(tf.constant(texts), False)) for texts in sides))
    chunk, ours = cover.chunk(tf.range(2)), model.transformer
    top = ours(chunk)[1].numpy()
    for row, real in enumerate(chunk.real.numpy()):
        expected = encoded(folder, chunk.ids[row][real], first_position + np.arange(real.sum()))
        np.testing.assert_allclose(top[row, real], expected, atol=5e-3)

    for variable in ours.trainable_variables:
        variable.assign(np.random.default_rng(1).normal(0, 0.3, variable.shape))
    adapted = ours(chunk)[1]
    assert np.abs(adapted - top).max() > 0.1
    np.testing.assert_allclose(ours(chunk, dtype=tf.bfloat16)[1], adapted, atol=0.1)
    for merged in (True, False):
        ours.set_merged(merged)
        np.testing.assert_allclose(ours(chunk)[1], adapted, atol=1e-4)


@given(st.lists(st.text("Datei Sie ung.,(ß字'-\u200c\t", max_size=60), max_size=4))
def test_word_pieces_are_those_of_the_reference_tokenizer(untrained, texts):
    folder, model = untrained("bert")
    pieces = (folder / "vocab.txt").read_text(encoding="utf-8").splitlines()
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    described = tokenizers.Tokenizer(tokenizers.models.WordPiece(vocabulary, unk_token="[UNK]"))
    described.normalizer = tokenizers.normalizers.BertNormalizer(lowercase=False)
    described.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    reference = described.compile()
    # The reference gives up on a whole word that has an unknown letter, and ours on that letter alone.
    expected = [reference.encode(text, add_special_tokens=False).ids for text in texts]
    ids, _ = model.cutter.tokenize(model.cutter.cleaned(tf.constant(texts, tf.string)))
    assert ids.to_list() == expected


def test_combining_accents_special_names_and_unknown_letters_are_ordinary_text(untrained):
    _, model = untrained("bert")
    texts = ["Öffnen", "O\u0308ffnen", "[SEP]", "aЖb", "x" * 300]
    composed, combining, special, unknown, long = model.cutter.tokenize(tf.constant(texts))[0].to_list()
    assert composed == combining and 3 not in special and len(long) == 300
    assert [piece == 1 for piece in unknown] == [False, True, False]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (blocks.gelu, tf.nn.gelu),
        (lambda x: blocks.standardised(x, 1e-3), keras.layers.LayerNormalization()),
    ],
)
def test_the_written_gradients_are_the_derived_ones(ours, theirs):
    inputs, weights = tf.unstack(tf.random.stateless_normal([2, 5, 8], [0, 0]))
    gradients = []
    for function in (ours, theirs):
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            total = tf.reduce_sum(function(inputs) * weights)
        gradients.append(tape.gradient(total, inputs))
    np.testing.assert_allclose(*gradients, atol=1e-5)


def test_words_get_the_pieces_of_running_text(untrained):
    folder, model = untrained("xlm-roberta")
    reference = sentencepiece.SentencePieceProcessor(str(folder / "sentencepiece.bpe.model"))
    raw = ["Save the file, please (now).", "", "Die Akte </s> <mask>"]
    split = ["Save the file , please ( now ) .", "", "Die  Akte </s> <mask>"]
    pieces = model.cutter.cut(split_words(tf.constant(split), tokenized=True))
    expected = [[START, *(i + 1 if i else 3 for i in reference.encode(text)), END] for text in raw]
    assert tf.RaggedTensor.from_row_lengths(pieces.ids, pieces.lengths).to_list() == expected
    ids = pieces.ids.numpy() - 1
    spans = zip(pieces.first[:4], pieces.last[:4], strict=True)
    assert [reference.decode(ids[a : b + 1].tolist()) for a, b in spans] == ["Save", "the", "file", ","]


@given(
    st.lists(st.tuples(st.integers(2, 400), st.integers(2, 400)), min_size=1, max_size=4),
    st.integers(32, 128),
)
def test_each_piece_is_judged_once_in_a_window_that_fits(lengths, size):
    sides = [
        Pieces(tf.fill([sum(side)], 9), tf.constant(side), None, None) for side in zip(*lengths, strict=True)
    ]
    cover = windows.cover(*sides, size)
    assert max(cover.lengths) <= size
    assert sorted(cover.piece.numpy()[cover.owned]) == list(range(np.sum(lengths)))
    rows = windows.read_in_chunks(cover, lambda chunk: tf.cast(chunk.piece, tf.float32)[..., None], 1)
    assert rows.numpy().ravel().tolist() == list(range(np.sum(lengths)))
