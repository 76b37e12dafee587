"""Public corpora by name: downloaded once from their home, and checked against a hash."""

import io
import os
import re
import tarfile
from collections.abc import Collection
from pathlib import Path

from configs.errors import UserError, suggestion
from corpora.tagging import wmt
from corpora.tagging.segments import Corpus

LOCAL_COPY = "POSTEDIT_MLQE_PE"
PAIRS = ("en-de", "en-zh", "et-en", "ne-en", "ro-en", "ru-en", "si-en")
HOME = "https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8"
_FOLDER = "data/post-editing"
_SPLITS = {"train": "train", "dev": "dev", "test": "test", "test20": "test"}


def read_public(name: str) -> Corpus:
    """Reads `mlqe-pe/PAIR/SPLIT`."""
    texts = _files(name, wmt.ENDINGS)
    return Corpus(
        name, list(wmt.parse(name, texts, lambda ending: io.StringIO(texts[ending]))), tokenized=True
    )


def read_links(name: str) -> list[list[tuple[int, int]]]:
    """Returns each segment's automatic word alignment, as positions in its source and its translation."""
    [text] = _files(name, ["src-mt.alignments"]).values()
    return [[(int(i), int(j)) for i, j in re.findall(r"(\d+)-(\d+)", line)] for line in io.StringIO(text)]


def _files(name: str, endings: Collection[str]) -> dict[str, str]:
    known = [f"mlqe-pe/{pair}/{split}" for pair in PAIRS for split in _SPLITS]
    if name not in known:
        raise UserError(f"{name}: no such public corpus. {suggestion(name, known)}")
    _, pair, split = name.split("/")
    texts = {}
    with tarfile.open(_archive(name, f"{_SPLITS[split]}/{pair}-{_SPLITS[split]}.tar.gz")) as archive:
        for member in archive:
            ending = Path(member.name).name.partition(".")[2]
            if ending in endings and (stream := archive.extractfile(member)):
                texts[ending] = stream.read().decode()
    return texts


def _archive(name: str, file: str) -> Path:
    import pooch  # Slow to import, and few commands need it.

    registry = Path(__file__).with_name("mlqe_pe_hashes.txt").read_text(encoding="utf-8")
    known_hash = dict(line.split() for line in registry.splitlines())[file]
    if copy := os.environ.get(LOCAL_COPY):
        path = Path(copy, _FOLDER, file)
        if not path.is_file():
            raise UserError(f"{path}: no such file. {LOCAL_COPY} must name a clone of MLQE-PE.")
        if pooch.file_hash(str(path)) != known_hash:
            raise UserError(f"{path}: differs from the published file. Restore it, or unset {LOCAL_COPY}.")
        return path
    cache = pooch.os_cache("postedit") / "mlqe-pe"
    try:
        url = f"{HOME}/{_FOLDER}/{file}"
        return Path(pooch.retrieve(url, known_hash, Path(file).name, cache, progressbar=True))
    except (OSError, ValueError) as error:
        raise UserError(
            f"{name}: the download failed ({type(error).__name__}). Check the network, or set "
            f"{LOCAL_COPY} to a clone of github.com/sheffieldnlp/mlqe-pe."
        ) from error
