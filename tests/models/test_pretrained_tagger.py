from pathlib import Path

import keras
import numpy as np
import pytest
import sentencepiece
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from models.pretrained_tagger import transformer, windows
from models.pretrained_tagger.pieces import END, START, Pieces
from models.text.words import split_words


@pytest.fixture(scope="module")
def model(runs):
    return keras.saving.load_model(runs("encoder") / "model.keras")


def test_the_layers_compute_what_keras_hub_does(tiny_encoder):
    import keras_hub

    theirs = keras_hub.models.Backbone.from_preset(tiny_encoder["backbone"])
    ours = transformer.Transformer(transformer.shape_of(theirs), 2, 1, 4, merged=False)
    for variable, value in zip(
        ours.frozen_variables(), transformer.pretrained_weights(theirs, 2), strict=True
    ):
        variable.assign(value)
    ids = np.random.default_rng(0).integers(4, 400, (3, 9), np.int32)
    real = np.arange(9) < np.array([[9], [4], [1]])
    expected = theirs({"token_ids": ids, "padding_mask": real}).numpy()
    np.testing.assert_allclose(ours.encode(ids, real).numpy()[real], expected[real], atol=5e-3)

    for variable in ours.trainable_variables:
        variable.assign(np.random.default_rng(1).normal(0, 0.3, variable.shape))
    adapted = ours.encode(ids, real)
    assert np.abs(adapted - expected)[real].max() > 0.1
    np.testing.assert_allclose(ours.encode(ids, real, tf.bfloat16), adapted, atol=0.1)
    ours.merge()
    np.testing.assert_allclose(ours.encode(ids, real), adapted, atol=1e-4)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (transformer._gelu, tf.nn.gelu),
        (lambda x: transformer._standardised(x, 1e-3), keras.layers.LayerNormalization()),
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


def test_words_get_the_pieces_of_running_text(model, tiny_encoder):
    reference = sentencepiece.SentencePieceProcessor(
        str(Path(tiny_encoder["backbone"], "sentencepiece.bpe.model"))
    )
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


def test_offsets_follow_the_kind_of_text_within_the_tuned_range(model):
    offsets = type(model.offsets)(2)
    offsets.adapt(np.repeat([[1.0, 0], [0, 1]], 5, axis=0), np.repeat([[2.0] * 7, [-1] * 7], 5, axis=0))
    shifts, _ = offsets(np.array([[1, 0], [0, 1], [9, -9], [1, 0]], np.float32), np.array([50, 50, 50, 0]))
    np.testing.assert_allclose(shifts[:, 0], [2, -1, 2, 0.5], atol=0.01)
