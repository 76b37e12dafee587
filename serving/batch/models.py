"""Fixes the one version that all workers use, and brings it to a worker from any of Beam's file systems."""

import atexit
import functools
import re
import shutil
import tempfile
from pathlib import Path

from apache_beam.io.filesystems import FileSystems

from configs.errors import UserError
from serving import locations

_GRAPH = "saved_model.pb"


def pinned(model: str) -> str:
    """Returns a name that keeps its meaning, whatever is pushed meanwhile."""
    if locations.is_remote(model):
        from serving.runners.remote import RemoteModel

        return RemoteModel(model).pinned_url()
    if not _is_url(model):
        return model if locations.is_preset(model) else str(locations.saved_model(model).absolute())
    root = model.rstrip("/")
    pattern = re.compile(rf"{re.escape(root)}(?:(?:/export)?/([0-9]+))?/{_GRAPH}")
    found = list(filter(None, map(pattern.fullmatch, matches(f"{root}/**{_GRAPH}"))))
    if not found:
        raise UserError(f"{model}: holds no SavedModel. Give a RUN folder, a SavedModel or a base path.")
    return max(found, key=lambda match: int(match[1] or 0))[0].removesuffix(f"/{_GRAPH}")


@functools.cache
def local_copy(model: str) -> str:
    """Copies a `pinned` model once for each process, if it is not a local one."""
    if not _is_url(model):
        return model
    folder = tempfile.mkdtemp(prefix="postedit-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for url in matches(f"{model}/**"):
        path = Path(folder, url.removeprefix(f"{model}/"))
        # An object's name may be anything, and a name that ends in a slash stands for a folder.
        if ".." not in path.parts and path.is_relative_to(folder) and not url.endswith("/"):
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileSystems.open(url) as stream, path.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
    return folder


def matches(pattern: str) -> list[str]:
    try:
        return sorted(file.path for file in FileSystems.match([pattern])[0].metadata_list)
    except (ValueError, OSError) as error:
        raise UserError(f"{pattern}: cannot be listed: {str(error).splitlines()[0]}") from error


def _is_url(model: str) -> bool:
    return bool(FileSystems.get_scheme(model)) and not locations.is_remote(model)
