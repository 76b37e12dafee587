"""The embedded server's life: listen, poll, report health, stop."""

import asyncio
import dataclasses
import logging
import math
import threading
import time
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, Self

import grpc
import uvicorn
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from tensorflow_serving.config.model_server_config_pb2 import ModelConfig

from configs.errors import UserError
from serving import listening
from serving.embedded import rest
from serving.embedded.dispatcher import Dispatcher
from serving.embedded.parameters import Batching
from serving.embedded.scheduler import Scheduler
from serving.embedded.services import Services
from serving.embedded.watcher import Watcher

GRACE_SECONDS = 10
_log = logging.getLogger("postedit")


@dataclasses.dataclass(frozen=True)
class Options:
    host: str = "127.0.0.1"
    # 0 picks a free port. With no `rest_port`, there is no REST API.
    port: int = 0
    rest_port: int | None = None
    # With 0, the base paths are read once.
    poll_seconds: float = 1.0
    max_message_mib: int = 32
    # More requests get RESOURCE_EXHAUSTED.
    max_waiting: int = 2048
    batching: Batching | None = None
    metrics_path: str | None = None
    # Makes the gRPC port speak TLS.
    credentials: grpc.ServerCredentials | None = None
    # Is called every `reread_seconds` for the models to serve from then on.
    reread: Callable[[], Sequence[ModelConfig]] | None = None
    reread_seconds: float = math.inf


class Server:
    """Loads the models and starts to listen on entering a `with` block, and stops on leaving it.

    Both protocols are spoken on one event loop, which never waits for a model.

    Example:

    ```python
    with Server([model_config.model_entry("tagger", "/models/tagger")], rest_port=0) as server:
        postedit.load(f"grpc://{server.address}/tagger")
    ```
    """

    def __init__(self, models: Sequence[ModelConfig], **options: Any) -> None:
        self._options = Options(**options)
        self._scheduler = Scheduler(self._options.max_waiting, self._options.batching)
        self.dispatcher = Dispatcher({model.name: Watcher(model) for model in models}, self._scheduler)
        self._loop = asyncio.new_event_loop()
        self._speaker = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._poller = threading.Thread(target=self._keep_polling, daemon=True)
        self._stopping = threading.Event()
        self._http: uvicorn.Server | None = None
        self.address = self.rest_address = ""

    def __enter__(self) -> Self:
        self._speaker.start()
        try:
            self._on_loop(self._bind())
        except UserError:
            self._loop.call_soon_threadsafe(self._loop.stop)
            raise
        self._poll()
        self._scheduler.start()
        self._on_loop(self._start())
        self._poller.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Takes no new requests, and finishes those under way."""
        self._stopping.set()
        self._poller.join()
        self._on_loop(self._stop())
        self._scheduler.stop()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._speaker.join()

    def _on_loop(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _bind(self) -> None:
        options, most_bytes = self._options, self._options.max_message_mib << 20
        # Sharing a port would hand requests to whichever other server has it.
        self._grpc = grpc.aio.server(
            options=[("grpc.max_receive_message_length", most_bytes), ("grpc.so_reuseport", 0)]
        )
        Services(self.dispatcher, most_bytes).add_to(self._grpc)
        self._health = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._grpc)
        wanted = listening.address(options.host, options.port)
        try:
            if options.credentials:
                port = self._grpc.add_secure_port(wanted, options.credentials)
            else:
                port = self._grpc.add_insecure_port(wanted)
        except RuntimeError as error:
            raise listening.refusal(wanted) from error
        self.address = listening.address(options.host, port)
        if options.rest_port is not None:
            self._socket = listening.bound(options.host, options.rest_port)
            self.rest_address = listening.address(options.host, self._socket.getsockname()[1])
            self._http = listening.http_server(
                rest.application(self.dispatcher, most_bytes, options.metrics_path), GRACE_SECONDS
            )

    async def _start(self) -> None:
        await self._grpc.start()
        if self._http:
            self._serving = asyncio.create_task(self._http.serve([self._socket]))

    async def _stop(self) -> None:
        await self._health.enter_graceful_shutdown()
        if self._http:
            self._http.should_exit = True
        await self._grpc.stop(GRACE_SECONDS)
        if self._http:
            await self._serving

    def _keep_polling(self) -> None:
        options, read_at = self._options, time.monotonic()
        pause = min(options.poll_seconds or math.inf, options.reread_seconds, threading.TIMEOUT_MAX)
        while not self._stopping.wait(pause):
            if options.reread and time.monotonic() - read_at >= options.reread_seconds:
                self._reconfigure(options.reread)
                read_at = time.monotonic()
            self._poll()

    def _reconfigure(self, reread: Callable[[], Sequence[ModelConfig]]) -> None:
        """A config with a mistake changes nothing. A model is swapped once its new versions are loaded."""
        current = self.dispatcher.watchers
        try:
            watchers = {model.name: Watcher(model, current.get(model.name)) for model in reread()}
            for watcher in watchers.values():
                watcher.poll()
        except (UserError, OSError) as error:
            _log.warning("Keeping the models as they are: %s", error)
            return
        self.dispatcher.watchers = watchers
        for name in current.keys() - watchers.keys():
            self._report(name, False)

    def _poll(self) -> None:
        watchers = self.dispatcher.watchers
        for name, watcher in watchers.items():
            try:
                watcher.poll()
            except OSError as error:
                _log.warning("%s: cannot be read just now: %s", watcher.config.base_path, error)
            self._report(name, bool(watcher.loaded))
        self._report("", all(watcher.loaded for watcher in watchers.values()))

    def _report(self, name: str, serving: bool) -> None:
        statuses = health_pb2.HealthCheckResponse
        self._on_loop(self._health.set(name, statuses.SERVING if serving else statuses.NOT_SERVING))
