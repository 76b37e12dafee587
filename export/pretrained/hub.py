"""Downloads an encoder from the Hugging Face hub, at a fixed revision."""

from pathlib import Path

from configs.errors import UserError, first_line

CONFIG, WEIGHTS = "config.json", "model.safetensors"
SENTENCEPIECE, WORDPIECE = "sentencepiece.bpe.model", "vocab.txt"
# An adapter fits only the weights that it was trained on, so these never follow a later commit.
REVISIONS = {
    "sentence-transformers/LaBSE": "836121a0533e5664b21c7aacc5d22951f2b8b25b",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
}


def downloaded(name: str) -> Path:
    """Returns the folder of `REPOSITORY` or `REPOSITORY@REVISION`. What is cached needs no network."""
    import huggingface_hub

    repository, _, revision = name.removeprefix("hf://").partition("@")
    options = {"repo_id": repository, "revision": revision or REVISIONS.get(repository)}

    def cached(file: str) -> str | None:
        path = huggingface_hub.try_to_load_from_cache(filename=file, **options)  # type: ignore[arg-type]
        return path if isinstance(path, str) else None

    def fetched(file: str) -> Path:
        return Path(cached(file) or huggingface_hub.hf_hub_download(filename=file, **options))  # type: ignore[call-overload]

    try:
        folder = fetched(CONFIG).parent
        if not cached(WORDPIECE):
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
