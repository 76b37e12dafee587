"""Opens any MODEL, with the client for its kind."""

from pathlib import Path
from typing import Any

from configs.errors import UserError
from serving import locations
from serving.clients.ranker import RankerClient
from serving.clients.tagger import TaggerClient
from serving.runners.runner import Model


def load(model: str | Path, kind: str | None = None) -> Any:
    """Returns a `TaggerClient` or a `RankerClient` for any MODEL. With `kind`, it refuses the other."""
    opened: Model
    if locations.is_remote(model):
        from serving.runners.remote import RemoteModel

        opened = RemoteModel(str(model))
    else:
        path = locations.saved_model(model)
        # TensorFlow is imported only once the model is known to be there.
        from serving.runners.local import LocalModel

        opened = LocalModel(path)
    if kind and opened.kind != kind:
        raise UserError(f"{model}: is a {opened.kind}, and this needs a {kind}.")
    return TaggerClient(opened) if opened.kind == "tagger" else RankerClient(opened)
