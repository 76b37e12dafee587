"""The post-edits of MLQE-PE (Fomicheva et al.)."""

import io
import tarfile
from collections.abc import Collection
from pathlib import Path

from configs.errors import UserError, suggestion
from corpora.segments import Corpus
from corpora.tagging import wmt
from corpora.tagging.public import downloads

HOME = "sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8"
PAIRS = ("en-de", "en-zh", "et-en", "ne-en", "ro-en", "ru-en", "si-en")
_SPLITS = {"train": "train", "dev": "dev", "test": "test", "test20": "test"}


def read_public(name: str) -> Corpus:
    """Reads the post-edits of `mlqe-pe/PAIR/SPLIT`."""
    known = [f"mlqe-pe/{pair}/{split}" for pair in PAIRS for split in _SPLITS]
    if name not in known:
        raise UserError(f"{name}: no such public corpus. {suggestion(name, known)}")
    _, pair, split = name.split("/")
    file = f"mlqe-pe/data/post-editing/{_SPLITS[split]}/{pair}-{_SPLITS[split]}.tar.gz"
    sha256 = downloads.read_hashes(Path(__file__).with_name("hashes.txt"))[file]
    texts = unpacked(downloads.download(file, HOME, sha256), wmt.ENDINGS)
    return Corpus(
        name, list(wmt.parse(name, texts, lambda ending: io.StringIO(texts[ending]))), tokenized=True
    )


def unpacked(path: Path, endings: Collection[str]) -> dict[str, str]:
    """Returns the texts of an archive's files, by their endings."""
    texts = {}
    with tarfile.open(path) as archive:
        for member in archive:
            ending = Path(member.name).name.partition(".")[2]
            if ending in endings and (stream := archive.extractfile(member)):
                texts[ending] = stream.read().decode()
    return texts
