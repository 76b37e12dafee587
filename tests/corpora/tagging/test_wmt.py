import functools
import http.server
import io
import tarfile
import threading

import pytest

from configs.errors import UserError
from corpora.segments import split_at_spaces
from corpora.tagging.public import downloads, mlqe_pe
from corpora.tagging.reading import read_corpus


@pytest.fixture
def prefix(write, tmp_path):
    def make(**files):
        for ending, text in files.items():
            write(f"train.{ending.replace('_', '.')}", text)
        return tmp_path / "train"

    return make


def test_tags_are_read_with_or_without_gaps(prefix):
    corpus = read_corpus(prefix(src="a\nb\n", mt="x y\nx y\n", tags="OK BAD\nBAD BAD OK OK BAD\n"))
    assert [segment.tags for segment in corpus.segments] == [b"\0\1", b"\1\0"]
    assert [segment.gap_tags for segment in corpus.segments] == [None, b"\1\0\1"]


@pytest.mark.parametrize("character", ["\u00a0", "\u2028", "\x85", "\r", "\x0c"])
def test_odd_spaces_break_neither_words_nor_lines(character, prefix):
    (segment,) = read_corpus(prefix(src="a\n", mt=f"x{character}y z\n", tags="OK BAD\n")).segments
    assert split_at_spaces(segment.translation) == [f"x{character}y", "z"]


def test_windows_files_read_like_clean_ones(prefix):
    clean = read_corpus(prefix(src="a\nb\n", mt="x\n\n", tags="BAD\nok\n", hter="0.5\n1\n"))
    saved = read_corpus(
        prefix(src="\ufeffa\r\nb", mt="x\r\n\r\n\r\n", tags="bad\r\nok\r\n", hter="0,5\r\n1.2")
    )
    assert saved == clean


def test_one_of_the_files_stands_for_its_prefix(prefix):
    name = prefix(src="a\n", mt="x\n")
    assert read_corpus(f"{name}.mt") == read_corpus(name)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"src": "a\nb\n", "mt": "x\n"},
            r"train.mt, line 2: the file ends after 1 lines, but .*train.src has 2",
        ),
        (
            {"src": "a\nb\n", "mt": "x\nx y\n", "tags": "OK\nOK OK OK\n"},
            "train.tags, line 2: 3 tags for 2 words",
        ),
        ({"src": "a\n", "mt": "x\n", "tags": "GOOD\n"}, "line 1: 'GOOD' is not a tag"),
        ({"src": "a\n", "mt": "x\n", "hter": "nan\n"}, "train.hter, line 1"),
        ({"src": "a\n", "mt": "x\n", "mt_pos": "N V\n"}, "train.mt.pos, line 1: 2 part-of-speech tags for 1"),
        ({"src": "a\n"}, "train.mt: no such file"),
        ({"src": "a\nb\n", "mt": "x\nsch\xf6n\n".encode("latin-1")}, "train.mt, line 2: .*--encoding"),
        ({"src": "a" * 20_001, "mt": "x"}, "train.src, line 1: .*limit of 20,000"),
    ],
)
def test_mistakes_name_the_file_and_line(files, message, prefix):
    with pytest.raises(UserError, match=message):
        read_corpus(prefix(**files))


def test_a_changed_copy_of_a_public_corpus_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "data/post-editing/dev/ro-en-dev.tar.gz"
    path.parent.mkdir(parents=True)
    with tarfile.open(path, "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("dev.src"), io.BytesIO())
    monkeypatch.setenv(downloads.LOCAL_MLQE_PE, str(tmp_path))
    with pytest.raises(UserError, match="differs from the published file"):
        read_corpus("mlqe-pe/ro-en/dev")
    with pytest.raises(UserError, match="Did you mean 'mlqe-pe/ro-en/dev'"):
        read_corpus("mlqe-pe/ro_en/dev")


def test_a_public_corpus_is_downloaded_once(real_data, tmp_path, monkeypatch):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=real_data)
    monkeypatch.delenv(downloads.LOCAL_COPIES)
    monkeypatch.setattr(mlqe_pe, "HOME", "mlqe-pe")
    monkeypatch.setattr("pooch.os_cache", lambda _: tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        monkeypatch.setattr(downloads, "GITHUB", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.handle_request, daemon=True).start()
        downloaded = read_corpus("mlqe-pe/et-en/dev")
    assert len(downloaded.segments) == 1000
    assert read_corpus("mlqe-pe/et-en/dev") == downloaded
    with pytest.raises(UserError, match=f"download failed.*{downloads.LOCAL_COPIES}"):
        read_corpus("mlqe-pe/ro-en/dev")
