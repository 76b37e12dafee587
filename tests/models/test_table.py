import numpy as np
import pytest

from models.text.table import Table


@pytest.mark.parametrize("size", [0, 1, 7, 20_000])
def test_it_answers_as_a_dictionary_would(size):
    rng = np.random.default_rng(size)
    keys, strangers = rng.integers(-(2**63), 2**63 - 1, (2, size + 1))
    values = rng.random((size, 2), np.float32)
    table = Table.of(keys[:size], values)
    np.testing.assert_array_equal(table(keys[:size]), values)
    assert not table(strangers).numpy().any()
    table.fill(2 * values)
    np.testing.assert_array_equal(table(keys[None, :size])[0], 2 * values)


def test_repeated_keys_are_refused():
    with pytest.raises(ValueError, match="distinct"):
        Table.of(np.array([5, 5]), np.ones((2, 1)))
