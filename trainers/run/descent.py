"""The optimiser's step, which serves every training loop on one device or many."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from trainers.run import cluster


class Descent:
    """An optimiser's steps on a loss that adds up over the rows of a batch.

    Args:
        loss: takes inputs like `specs`, and returns the sum over their rows.
        penalty: what is added once a step.
    """

    def __init__(
        self,
        optimizer: keras.optimizers.Optimizer,
        variables: Sequence[keras.Variable],
        loss: Callable[..., tf.Tensor],
        specs: Sequence[Any],
        penalty: Callable[[], tf.Tensor] = lambda: 0.0,
    ) -> None:
        optimizer.build(variables)
        self.optimizer = optimizer
        self._workers = workers = cluster.current()

        def gradients(inputs: Sequence[Any], weight: tf.Tensor) -> tf.Tensor:
            """Returns the loss and all the gradients as one vector, which crosses the network once."""
            with tf.GradientTape() as tape:
                own = weight * loss(*inputs)
                penalised = own + penalty() / workers.replicas
            return tf.concat([tf.reshape(x, [-1]) for x in (own, *tape.gradient(penalised, variables))], 0)

        shard = (list(specs), tf.TensorSpec([]))

        @tf.function(
            input_signature=[[shard] * len(workers.own_replicas), tf.TensorSpec([])], autograph=False
        )
        def step(shards: list[Any], rate: tf.Tensor) -> tf.Tensor:
            found = workers.strategy.run(gradients, workers.per_replica(shards))
            sizes = [1, *(math.prod(variable.shape) for variable in variables)]
            total, *summed = tf.split(workers.strategy.reduce("SUM", found, axis=None), sizes)
            optimizer.learning_rate.assign(rate)
            optimizer.apply([tf.reshape(flat, v.shape) for flat, v in zip(summed, variables, strict=True)])
            return total[0]

        self._step = step

    def step(
        self, rows: np.ndarray, inputs: Callable[[np.ndarray], Sequence[Any]], per: float, rate: float
    ) -> float:
        """Descends the loss of `rows` divided by `per`, and returns it. `inputs` gathers some of the rows."""
        parts = np.array_split(rows, self._workers.replicas)
        # A replica that is left with no row goes through the motions on one that counts for nothing.
        shards = [
            (list(inputs(parts[i] if len(parts[i]) else rows[:1])), np.float32(bool(len(parts[i])) / per))
            for i in self._workers.own_replicas
        ]
        return cluster.together(lambda: float(self._step(shards, np.float32(rate))))
