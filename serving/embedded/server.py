"""The embedded server's life: listen, poll, report health, stop."""

import concurrent.futures
import logging
import threading
from collections.abc import Sequence
from typing import Self

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from tensorflow_serving.config.model_server_config_pb2 import ModelConfig

from configs.errors import UserError
from serving.embedded.services import Services
from serving.embedded.watcher import Watcher

THREADS = 4
GRACE_SECONDS = 10
_log = logging.getLogger("postedit")


class Server:
    """Loads the models and starts to listen on entering a `with` block, and stops on leaving it.

    Args:
        port: 0 picks a free one; `address` tells which.
        max_waiting: how many requests may wait for a thread. More get RESOURCE_EXHAUSTED.
        credentials: makes the port speak TLS.
    """

    def __init__(
        self,
        models: Sequence[ModelConfig],
        host: str = "127.0.0.1",
        port: int = 0,
        poll_seconds: float = 1.0,
        max_message_mib: int = 32,
        max_waiting: int = 64,
        credentials: grpc.ServerCredentials | None = None,
    ) -> None:
        self._watchers = {model.name: Watcher(model) for model in models}
        self._server = grpc.server(
            concurrent.futures.ThreadPoolExecutor(THREADS),
            # Sharing a port would hand requests to whichever other server has it.
            options=[("grpc.max_receive_message_length", max_message_mib << 20), ("grpc.so_reuseport", 0)],
            maximum_concurrent_rpcs=THREADS + max_waiting,
        )
        Services(self._watchers, max_message_mib << 20).add_to(self._server)
        self._health = health.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        host = f"[{host.strip('[]')}]" if ":" in host else host
        try:
            if credentials:
                port = self._server.add_secure_port(f"{host}:{port}", credentials)
            else:
                port = self._server.add_insecure_port(f"{host}:{port}")
        except RuntimeError as error:
            raise UserError(
                f"{host}:{port}: cannot listen there. Choose another --port or --host."
            ) from error
        self.address = f"{host}:{port}"
        self._stopping = threading.Event()
        self._poller = threading.Thread(target=self._keep_polling, args=[poll_seconds], daemon=True)

    def __enter__(self) -> Self:
        self._poll()
        self._server.start()
        self._poller.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Takes no new requests, and finishes those under way."""
        self._stopping.set()
        self._health.enter_graceful_shutdown()
        self._server.stop(GRACE_SECONDS).wait()
        self._poller.join()

    def _keep_polling(self, seconds: float) -> None:
        while not self._stopping.wait(seconds):
            self._poll()

    def _poll(self) -> None:
        for watcher in self._watchers.values():
            try:
                watcher.poll()
            except OSError as error:
                _log.warning("%s: cannot be read just now: %s", watcher.config.base_path, error)
        ready = {name: bool(watcher.loaded) for name, watcher in self._watchers.items()}
        statuses = health_pb2.HealthCheckResponse
        for name, serving in (ready | {"": all(ready.values())}).items():
            self._health.set(name, statuses.SERVING if serving else statuses.NOT_SERVING)
