"""What a request means, and its status when it is wrong, whichever protocol it came by."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import grpc
from tensorflow_serving.apis import get_model_metadata_pb2, get_model_status_pb2, model_pb2, status_pb2

from serving.embedded.metrics import Metrics
from serving.embedded.scheduler import Refusal, Scheduler, Task
from serving.embedded.watcher import Watcher
from serving.runners.local import BadRequest, LocalModel
from serving.runners.runner import DEFAULT_SIGNATURE, Arrays

INVALID = grpc.StatusCode.INVALID_ARGUMENT
NOT_FOUND = grpc.StatusCode.NOT_FOUND
# A larger request is converted on another thread, so that health checks and small requests need not wait.
_SMALL_BYTES = 1 << 15

Result = TypeVar("Result")


async def converted(size: int, convert: Callable[..., Result], *arguments: Any) -> Result:
    return convert(*arguments) if size < _SMALL_BYTES else await asyncio.to_thread(convert, *arguments)


class Dispatcher:
    """Serves the models of `watchers`, by name. The mapping is replaced when the config changes."""

    def __init__(self, watchers: Mapping[str, Watcher], scheduler: Scheduler) -> None:
        self.watchers, self._scheduler = watchers, scheduler
        self.metrics = Metrics()

    async def predict(
        self,
        spec: model_pb2.ModelSpec,
        read: Callable[[Any], Arrays],
        size: int,
        entrypoint: str,
        outputs: Sequence[str] = (),
    ) -> tuple[model_pb2.ModelSpec, Arrays]:
        """Returns which model answered, and its outputs. `read` takes the signature, and gives the inputs."""
        with self._measured(spec.name, entrypoint):
            answerer, model = self._model(spec)
            name = answerer.signature_name = spec.signature_name or DEFAULT_SIGNATURE
            if name not in model.signatures or name.startswith("__"):
                raise Refusal(
                    grpc.StatusCode.FAILED_PRECONDITION, f"Serving signature key {name[:100]!r} not found."
                )
            signature = model.signatures[name]
            if outputs and (len(set(outputs)) < len(outputs) or not set(outputs) <= set(signature.outputs)):
                raise Refusal(INVALID, f"output_filter may name each of {sorted(signature.outputs)} once.")
            try:
                task = Task(model, name, await converted(size, read, signature), outputs, size)
                return answerer, await asyncio.wrap_future(self._scheduler.submit(task))
            except BadRequest as error:
                raise Refusal(INVALID, str(error)) from error

    def metadata(self, spec: model_pb2.ModelSpec) -> tuple[model_pb2.ModelSpec, Any]:
        answerer, model = self._model(spec)
        return answerer, get_model_metadata_pb2.SignatureDefMap(signature_def=model.signatures)

    def status(self, spec: model_pb2.ModelSpec) -> get_model_status_pb2.GetModelStatusResponse:
        watcher = self._watcher(spec)
        statuses, wanted = watcher.statuses, _version(spec, watcher)
        chosen = sorted(statuses, reverse=True) if wanted is None else [wanted]
        if not chosen or chosen[0] not in statuses:
            raise Refusal(NOT_FOUND, f"Could not find that version of model {spec.name}.")
        response = get_model_status_pb2.GetModelStatusResponse()
        for version in chosen:
            state, error = statuses[version]
            status = status_pb2.StatusProto(error_code="UNKNOWN" if error else "OK", error_message=error)
            response.model_version_status.add(version=version, state=state, status=status)
        return response

    def _watcher(self, spec: model_pb2.ModelSpec) -> Watcher:
        if not spec.name:
            raise Refusal(INVALID, "Missing ModelSpec name.")
        if not (watcher := self.watchers.get(spec.name)):
            raise Refusal(NOT_FOUND, f"Servable not found for request: no model {spec.name[:100]!r}.")
        return watcher

    def _model(self, spec: model_pb2.ModelSpec) -> tuple[model_pb2.ModelSpec, LocalModel]:
        """Returns the model that `spec` asks for, with its name and version."""
        watcher = self._watcher(spec)
        loaded, wanted = watcher.loaded, _version(spec, watcher)
        version = max(loaded, default=-1) if wanted is None else wanted
        if version not in loaded:
            raise Refusal(
                NOT_FOUND, f"Servable not found for request: {spec.name} has versions {sorted(loaded)}."
            )
        answerer = model_pb2.ModelSpec(name=spec.name)
        answerer.version.value = version
        return answerer, loaded[version]

    @contextlib.contextmanager
    def _measured(self, name: str, entrypoint: str) -> Iterator[None]:
        # Callers choose the names that they ask for, and must not be able to add labels without end.
        name = name if name in self.watchers else ""
        start, status = time.perf_counter(), "CANCELLED"
        try:
            yield
            status = "OK"
            self.metrics.time(name, entrypoint, time.perf_counter() - start)
        except Exception as error:
            status = error.code.name if isinstance(error, Refusal) else "INTERNAL"
            raise
        finally:
            self.metrics.count(name, status)


def _version(spec: model_pb2.ModelSpec, watcher: Watcher) -> int | None:
    if not spec.HasField("version_label"):
        return spec.version.value if spec.HasField("version") else None
    if spec.version_label not in watcher.config.version_labels:
        raise Refusal(INVALID, f"Unrecognized servable version label: {spec.version_label[:100]!r}.")
    return watcher.config.version_labels[spec.version_label]


def check_names(given: Any, signature: Any) -> None:
    if set(given) != set(signature.inputs):
        raise BadRequest(f"The inputs must be exactly {sorted(signature.inputs)}.")
