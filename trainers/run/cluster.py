"""The devices and the workers that a run trains on, through `tf.distribute`.

Every worker holds the whole corpus and a plain copy of the weights. They share out each batch, add up their
gradients and take the same step, so no mirrored variable reaches a checkpoint or an export.
"""

import functools
import json
import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from configs.errors import UserError


class Cluster:
    """Every worker must make the same calls in the same order."""

    def __init__(self, strategy: tf.distribute.Strategy) -> None:
        self.strategy = strategy
        self.replicas = strategy.num_replicas_in_sync
        ids = strategy.experimental_distribute_values_from_function(lambda c: c.replica_id_in_sync_group)
        self.own_replicas = list(map(int, strategy.experimental_local_results(ids)))
        self.workers = self.replicas // len(self.own_replicas)
        self.worker = self.own_replicas[0] // len(self.own_replicas)
        self.is_chief = self.worker == 0

    def per_replica(self, values: Sequence[Any]) -> Any:
        """Takes a value, or a nest of them, for each of this worker's replicas."""
        by_id = dict(zip(self.own_replicas, values, strict=True))
        return self.strategy.experimental_distribute_values_from_function(
            lambda c: by_id[c.replica_id_in_sync_group]
        )

    def summed(self, array: np.ndarray) -> np.ndarray:
        """Returns the sum of all the workers' arrays."""
        if self.workers == 1:
            return array
        own = [tf.constant(array), *[tf.zeros_like(array)] * (len(self.own_replicas) - 1)]
        return together(lambda: self.strategy.reduce("SUM", self.per_replica(own), axis=None).numpy())

    def from_chief(self, data: bytes) -> bytes:
        if self.workers == 1:
            return data
        size = int(self.summed(np.array([len(data) * self.is_chief], np.int64))[0])
        padded = (data if self.is_chief else b"").ljust(size + 8 - size % 8, b"\0")
        return self.summed(np.frombuffer(padded, np.int64)).tobytes()[:size]

    def agree(self, text: str) -> bool:
        """Whether all workers have the same text."""
        differs = self.from_chief(text.encode()) != text.encode()
        return not self.summed(np.array([differs], np.int64))[0]


@functools.cache
def current() -> Cluster:
    """The workers of TF_CONFIG, else the local GPUs, else the CPU. Call it before any other op runs."""
    try:
        described = json.loads(os.environ.get("TF_CONFIG") or "{}")
        jobs = described.get("cluster", {})
        if sum(map(len, jobs.values())) < 2:
            several = len(tf.config.list_logical_devices("GPU")) > 1
            return Cluster(tf.distribute.MirroredStrategy() if several else tf.distribute.get_strategy())
        if (
            jobs.keys() - {"chief", "worker"}
            or not jobs[described["task"]["type"]][described["task"]["index"]]
        ):
            raise ValueError(jobs)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(
            'TF_CONFIG: write it as {"cluster": {"worker": ["HOST:PORT", ...]}, "task": {"type": "worker", '
            '"index": 0}}. A "chief" may be listed too, and no other job.'
        ) from error
    return Cluster(tf.distribute.MultiWorkerMirroredStrategy())


def together(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except (tf.errors.UnavailableError, tf.errors.AbortedError, tf.errors.CancelledError) as error:
        raise UserError(
            "another worker has stopped. Start them all again to go on from the checkpoint."
        ) from error
