"""What the clients share. They work alike on a model in this process and on one behind a server."""

import concurrent.futures
import contextlib
from collections.abc import Iterator, Mapping
from typing import Protocol, Self

import numpy as np

BATCH_ROWS = 512

Arrays = dict[str, np.ndarray]


class Model(Protocol):
    name: str

    @property
    def kind(self) -> str: ...

    @property
    def tags_source(self) -> bool:
        """Whether it is a pretrained tagger, which also tags gaps and source words."""

    def predict(self, signature: str, inputs: Mapping[str, np.ndarray]) -> Arrays: ...

    def close(self) -> None: ...


class Client:
    def __init__(self, model: Model) -> None:
        self.model = model

    def close(self) -> None:
        """Frees the model's session or connection."""
        self.model.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@contextlib.contextmanager
def senders() -> Iterator[concurrent.futures.Executor]:
    """Two requests are under way at a time, so that the model works while Python unpacks an answer."""
    pool = concurrent.futures.ThreadPoolExecutor(2)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
