"""What the clients share. They work alike on a model in this process and on one behind a server."""

import concurrent.futures
import contextlib
from collections.abc import Iterator
from typing import Self

from serving.runners.runner import Model

BATCH_ROWS = 512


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
