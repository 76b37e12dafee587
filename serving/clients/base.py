"""What the clients share."""

import concurrent.futures
import contextlib
from collections.abc import Iterator
from typing import Self

from serving.runners.runner import Runner


class Client:
    kind: str

    def __init__(self, model: Runner) -> None:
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
