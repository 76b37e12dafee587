"""Fetches a public file once from its home, and checks it against its hash."""

import os
import urllib.parse
from pathlib import Path

from configs.errors import UserError

# A folder with a clone of each corpus under its name, and a clone of MLQE-PE alone.
LOCAL_COPIES, LOCAL_MLQE_PE = "POSTEDIT_DATA", "POSTEDIT_MLQE_PE"
GITHUB = "https://raw.githubusercontent.com"


def read_hashes(path: Path) -> dict[str, str]:
    """Maps each name in the output of `sha256sum` to its hash."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return {name: digest for digest, name in (line.split(maxsplit=1) for line in lines)}


def download(name: str, home: str, sha256: str) -> Path:
    """`name` is CORPUS/FILE, and `home` is OWNER/REPOSITORY/COMMIT on GitHub."""
    import pooch  # Slow to import, and few commands need it.

    corpus, _, file = name.partition("/")
    if corpus == "mlqe-pe" and (copy := os.environ.get(LOCAL_MLQE_PE)):
        return verified(Path(copy, file), sha256, f"Restore it, or unset {LOCAL_MLQE_PE}.")
    if copy := os.environ.get(LOCAL_COPIES):
        return verified(Path(copy, name), sha256, f"Restore it, or unset {LOCAL_COPIES}.")
    url, cache = f"{GITHUB}/{home}/{urllib.parse.quote(file)}", pooch.os_cache("postedit") / corpus
    try:
        return Path(pooch.retrieve(url, sha256, file.replace("/", "-"), cache, progressbar=True))
    except (OSError, ValueError) as error:
        raise UserError(
            f"{name}: the download failed ({type(error).__name__}). Check the network, or clone "
            f"github.com/{home.rpartition('/')[0]} as {corpus}, and set {LOCAL_COPIES} to the folder that "
            "holds it."
        ) from error


def verified(path: Path, sha256: str, mend: str) -> Path:
    import pooch

    if not path.is_file():
        raise UserError(f"{path}: no such file. {mend}")
    if pooch.file_hash(str(path)) != sha256:
        raise UserError(f"{path}: differs from the published file. {mend}")
    return path
