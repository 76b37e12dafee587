import pytest

from benchmarks import fuzz


@pytest.mark.parametrize("reader", fuzz.READERS)
def test_damaged_files_are_read_or_refused(reader, tmp_path):
    tried, refused = fuzz.fuzz(reader, tmp_path, seed=0, seconds=60, most=150)
    assert 0 < refused < tried == 150
