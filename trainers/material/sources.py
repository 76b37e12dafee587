"""The files that the presets learn from, each pinned by hash. docs/multilingual.md credits them."""

import fnmatch
import os
import subprocess
import sys
from pathlib import Path

import pooch

from configs.errors import UserError
from corpora.tagging.public import downloads, mlqe_pe

HOMES = {
    "bio-mqm": "amazon-science/bio-mqm-dataset/b35bd758f378e578df1781d2ede5fdb099527696",
    "google-mqm": "google/wmt-mqm-human-evaluation/7fadea281aff8db61cc72fc3d469a4dca78b82a6",
    "mlqe-pe": mlqe_pe.HOME,
    "synced": "muskaan712/SynCED_EnDe_2025/ac789eeea82894aca31f0f9243787a2a2bcb0f2d",
    "tatoeba": "facebookresearch/LASER/74bc6ae7ffb7cba670fe0f428d0ede9f666fb821",
    "tico-19": "tico-19/tico-19.github.io/d97615f9cffa28ec7de571e00fbd513e5a1c7fc7",
    "wmt-qe-2022": "WMT-QE-Task/wmt-qe-2022-data/dda0c256b3227a1939f532f101ede9f1b8951f37",
}
_HASHES = downloads.read_hashes(Path(__file__).with_name("hashes.txt"))


def matching(pattern: str) -> list[str]:
    """Returns the names of pinned files. Each starts with its corpus, or with `pypi`."""
    return fnmatch.filter(_HASHES, pattern)


def fetch(name: str) -> Path:
    corpus = name.partition("/")[0]
    if corpus == "pypi":
        wheel = _wheel(pooch.os_cache("postedit") / name)
        return downloads.verified(wheel, _HASHES[name], "Delete it, and try again.")
    if corpus not in HOMES:
        path = Path(os.environ.get(downloads.LOCAL_COPIES, ""), name)
        mend = f"It cannot be downloaded. Set {downloads.LOCAL_COPIES} to the folder that holds {corpus}/."
        return downloads.verified(path, _HASHES[name], mend)
    return downloads.download(name, HOMES[corpus], _HASHES[name])


def _wheel(path: Path) -> Path:
    """pip knows the user's package index. The wheel is only read, and never installed."""
    if not path.exists():
        project, version = path.name.split("-")[:2]
        options = ["--quiet", "--no-deps", "--only-binary=:all:", "--dest", str(path.parent)]
        subprocess.run(
            [sys.executable, "-m", "pip", "download", *options, f"{project}=={version}"], check=False
        )
        if not path.exists():
            raise UserError(f"{path.name}: pip could not download it. Put it in {path.parent}.")
    return path
