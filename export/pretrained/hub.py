"""Downloads an encoder from the Hugging Face hub, at a fixed revision."""

from pathlib import Path
from typing import Any

from configs.errors import UserError, first_line

CONFIG, WEIGHTS = "config.json", "model.safetensors"
SENTENCEPIECE, WORDPIECE = "sentencepiece.bpe.model", "vocab.txt"
# An adapter fits only the weights that it was trained on, so these never follow a later commit.
REVISIONS = {
    "sentence-transformers/LaBSE": "836121a0533e5664b21c7aacc5d22951f2b8b25b",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
}


def folder_of(backbone: str) -> Path:
    return Path(backbone) if Path(backbone).is_dir() else downloaded(backbone)


def needs_download(name: str) -> bool:
    return not Path(name).is_dir() and not _cached(name, WEIGHTS)


def downloaded(name: str) -> Path:
    """Returns the folder of `REPOSITORY` or `REPOSITORY@REVISION`. What is cached needs no network."""
    import huggingface_hub

    def fetched(file: str) -> Path:
        return Path(_cached(name, file) or huggingface_hub.hf_hub_download(filename=file, **_address(name)))

    try:
        folder = fetched(CONFIG).parent
        if not _cached(name, WORDPIECE):
            try:
                fetched(SENTENCEPIECE)
            except huggingface_hub.errors.EntryNotFoundError:
                fetched(WORDPIECE)
        fetched(WEIGHTS)
    except Exception as error:  # The hub's client passes on the errors of its HTTP library.
        raise UserError(
            f"{name}: is no folder, and its download from the Hugging Face hub failed: {first_line(error)} "
            f"Check the name and the network. It needs {CONFIG}, {WEIGHTS}, and {WORDPIECE} or "
            f"{SENTENCEPIECE}."
        ) from error
    return folder


def _address(name: str) -> dict[str, Any]:
    repository, _, revision = name.removeprefix("hf://").partition("@")
    return {"repo_id": repository, "revision": revision or REVISIONS.get(repository)}


def _cached(name: str, file: str) -> str | None:
    import huggingface_hub

    path = huggingface_hub.try_to_load_from_cache(filename=file, **_address(name))
    return path if isinstance(path, str) else None
