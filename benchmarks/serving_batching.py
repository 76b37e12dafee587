"""The embedded server under many callers of one row each, with batching off and on.

usage: python -m benchmarks.serving_batching TAGGER_RUN
"""

import asyncio
import sys
import time
from pathlib import Path

import grpc
import tensorflow as tf
from tensorflow_serving.apis import predict_pb2

from benchmarks.common import data, print_table, serving
from corpora.tagging.reading import read_corpus
from serving import locations

CALLERS, ROWS, ROUNDS = 64, 2_000, 3


def requests() -> list[bytes]:
    """They are serialised beforehand, since the callers share the server's cores."""
    found = []
    for segment in read_corpus(data("wmt16-en-de/train")).segments[:ROWS]:
        request = predict_pb2.PredictRequest(model_spec={"name": "default"})
        for name in ("source", "translation"):
            request.inputs[name].CopyFrom(tf.make_tensor_proto([getattr(segment, name)]))
        found.append(request.SerializeToString())
    return found


async def rate(address: str, waiting: list[bytes]) -> float:
    async with grpc.aio.insecure_channel(address) as channel:
        predict = channel.unary_unary("/tensorflow.serving.PredictionService/Predict")

        async def caller(own: list[bytes]) -> None:
            for request in own:
                await predict(request)

        start = time.perf_counter()
        await asyncio.gather(*(caller(waiting[i::CALLERS]) for i in range(CALLERS)))
        return len(waiting) / (time.perf_counter() - start)


def main(run: str) -> None:
    base, waiting = Path(locations.saved_model(run)).parent, requests()
    with serving(base) as plain, serving(base, "--enable_batching") as batching:
        # The two take turns, so that a slow spell of the machine falls on both.
        rounds = [
            [asyncio.run(rate(own.address, waiting)) for own in (plain, batching)] for _ in range(ROUNDS)
        ]
    off, on = map(max, zip(*rounds, strict=True))
    rows = [["off", f"{off:,.0f}", "1.0"], ["on", f"{on:,.0f}", f"{on / off:.1f}"]]
    print_table(f"{CALLERS} callers", ["batching", "rows a second", "ratio"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
