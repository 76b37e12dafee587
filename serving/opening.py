"""Opens any MODEL, with the client for its kind."""

from pathlib import Path
from typing import Any, TypeVar, overload

from configs.errors import UserError
from serving import locations
from serving.clients.base import Client
from serving.kinds import KINDS, kind_of
from serving.runners.importing import import_tensorflow_alone
from serving.runners.runner import Runner

Wanted = TypeVar("Wanted", bound=Client)


@overload
def load(model: str | Path) -> Any: ...
@overload
def load(model: str | Path, wanted: type[Wanted]) -> Wanted: ...
def load(model: str | Path, wanted: type[Client] = Client) -> Client:
    """Refuses a model whose client is not the `wanted` one."""
    # TensorFlow is imported only once the model is known to be there.
    runner = _remote(str(model)) if locations.is_remote(model) else _local(locations.saved_model(model))
    client = KINDS[kind_of(runner)].client(runner)
    if not isinstance(client, wanted):
        raise UserError(f"{model}: is a {client.kind}, and this needs a {wanted.kind}.")
    return client


def _remote(url: str) -> Runner:
    import_tensorflow_alone()
    from serving.runners.remote import RemoteModel

    return RemoteModel(url)


def _local(path: Path) -> Runner:
    import_tensorflow_alone()
    from serving.runners.local import LocalModel

    return LocalModel(path)
