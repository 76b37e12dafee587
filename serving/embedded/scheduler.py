"""Runs requests on a few threads in order of arrival, and merges those that wait for the same signature."""

import collections
import concurrent.futures
import dataclasses
import threading
import time
from collections.abc import Collection, Sequence

import grpc
import numpy as np

from serving.embedded.parameters import Batching
from serving.runners.local import LocalModel
from serving.runners.runner import Arrays

THREADS = 4
# A larger request takes several of the places in the queue, which bounds its memory too.
_BYTES_A_PLACE = 1 << 18
# Every run has a fixed cost. So while one is under way, small requests gather for up to this long.
_FEW_ROWS, _GATHERING_SECONDS = 16, 0.05


class Refusal(Exception):
    """A request is answered with this status, in either protocol."""

    def __init__(self, code: grpc.StatusCode, message: str) -> None:
        super().__init__(message)
        self.code = code


@dataclasses.dataclass(eq=False)
class Task:
    model: LocalModel
    signature: str
    inputs: Arrays
    outputs: Collection[str]
    size: int  # in bytes
    answer: concurrent.futures.Future[Arrays] = dataclasses.field(default_factory=concurrent.futures.Future)
    arrived: float = dataclasses.field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        shapes = [self.inputs[name].shape for name in sorted(self.inputs)]
        even = all(shapes) and len({shape[0] for shape in shapes}) == 1
        self.rows, self.places = shapes[0][0] if even else 0, 1 + self.size // _BYTES_A_PLACE
        # Tasks of one kind can be merged with no padding. A malformed one is of a kind of its own.
        widths = [shape[1:] for shape in shapes]
        self.kind = (self.model, self.signature, *widths, *self.outputs) if even else id(self)


class Scheduler:
    def __init__(self, max_waiting: int, batching: Batching | None) -> None:
        self._max_waiting, self._batching = max_waiting, batching
        self._waiting: collections.deque[Task] = collections.deque()
        self._places = self._idle = 0
        self._changed, self._stopped = threading.Condition(), False
        count = batching.num_batch_threads if batching else THREADS
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(count)]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def submit(self, task: Task) -> concurrent.futures.Future[Arrays]:
        """A task whose answer is cancelled before its turn never runs."""
        batching = self._batching
        if batching and task.rows > batching.max_batch_size and not batching.enable_large_batch_splitting:
            message = (
                f"Task size {task.rows} is larger than maximum input batch size {batching.max_batch_size}."
            )
            raise Refusal(grpc.StatusCode.INVALID_ARGUMENT, message)
        with self._changed:
            if self._places >= self._max_waiting + self._idle:
                self._keep([task for task in self._waiting if not task.answer.cancelled()])
            if self._places >= self._max_waiting + self._idle:
                raise Refusal(grpc.StatusCode.RESOURCE_EXHAUSTED, "Too many requests are waiting.")
            self._waiting.append(task)
            self._places += task.places
            self._changed.notify()
        return task.answer

    def _work(self) -> None:
        while batch := self._next_batch():
            if running := [task for task in batch if task.answer.set_running_or_notify_cancel()]:
                _run(running)
            # An idle thread must not keep a retired model in memory.
            del batch, running

    def _next_batch(self) -> list[Task]:
        with self._changed:
            self._idle += 1
            while not self._stopped and (pause := self._pause()) != 0:
                self._changed.wait(pause)
            self._idle -= 1
            if self._stopped:
                return []
            batch = [self._waiting.popleft()]
            self._places -= batch[0].places
            if self._batching:
                room, left = self._batching.max_batch_size - batch[0].rows, []
                for task in self._waiting:
                    if task.kind == batch[0].kind and task.rows <= room:
                        batch.append(task)
                        room -= task.rows
                    else:
                        left.append(task)
                self._keep(left)
            return batch

    def _pause(self) -> float | None:
        """How long the first task should wait for others, or None if there is no task."""
        if not self._waiting:
            return None
        if not self._batching or len(self._waiting) >= self._batching.max_batch_size:
            return 0
        first, timeout = self._waiting[0], self._batching.batch_timeout_micros / 1e6
        if self._idle < len(self._threads) and first.rows < _FEW_ROWS:
            timeout = max(timeout, _GATHERING_SECONDS)
        return max(first.arrived + timeout - time.monotonic(), 0)

    def _keep(self, tasks: Sequence[Task]) -> None:
        self._waiting, self._places = collections.deque(tasks), sum(task.places for task in tasks)


def _run(batch: Sequence[Task]) -> None:
    """A batch that fails is halved until its bad tasks stand alone, so they fail no other."""
    first = batch[0]
    try:
        if len(batch) == 1:
            first.answer.set_result(first.model.predict(first.signature, first.inputs, first.outputs))
            return
        merged = {name: np.concatenate([task.inputs[name] for task in batch]) for name in first.inputs}
        outputs = first.model.predict(first.signature, merged, first.outputs)
    except Exception as error:  # The caller gets whatever went wrong, and the thread goes on.
        if len(batch) == 1:
            first.answer.set_exception(error)
        else:
            _run(batch[: len(batch) // 2])
            _run(batch[len(batch) // 2 :])
        return
    start = 0
    for task in batch:
        task.answer.set_result({name: values[start : start + task.rows] for name, values in outputs.items()})
        start += task.rows
