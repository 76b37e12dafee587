"""Keeps the wanted versions of one model loaded, as its base path changes."""

import gc
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from tensorflow_serving.config.model_server_config_pb2 import ModelConfig

from configs.errors import UserError, first_line
from serving import locations
from serving.embedded import model_config
from serving.runners.local import LocalModel

_log = logging.getLogger("postedit")


class Status(NamedTuple):
    state: str  # As GetModelStatus names it.
    error: str = ""


class Watcher:
    """One thread calls `poll`. Others read `loaded` and `statuses`, which are replaced and never changed."""

    def __init__(self, config: ModelConfig, earlier: "Watcher | None" = None) -> None:
        """It goes on with what an `earlier` watcher of the same base path has loaded."""
        self.config = config
        self.loaded: Mapping[int, LocalModel] = {}
        self.statuses: Mapping[int, Status] = {}
        self._broken: dict[int, object] = {}
        if earlier and earlier.config.base_path == config.base_path:
            self.loaded, self.statuses, self._broken = earlier.loaded, earlier.statuses, earlier._broken
        elif not Path(config.base_path).is_dir():
            raise UserError(
                f"{config.base_path}: no such folder. Give the base path that holds the versions."
            )
        if Path(config.base_path, "saved_model.pb").exists() or locations.versions(
            Path(config.base_path, "export")
        ):
            raise UserError(
                f"{config.base_path}: is not a base path. Give a folder of versions, such as RUN/export."
            )

    def poll(self) -> None:
        """Loads and warms what is new before it lets go of anything, and passes over broken versions."""
        folders = locations.versions(Path(self.config.base_path))
        # A broken folder is tried again once it changes: someone may still have been copying it.
        self._broken = {
            v: seen for v, seen in self._broken.items() if v in folders and seen == _listing(folders[v])
        }
        while True:
            wanted = model_config.wanted(self.config, folders.keys() - self._broken.keys())
            if not (missing := [version for version in wanted if version not in self.loaded]):
                break
            self._load(missing[0], folders[missing[0]])
        if wanted and (retired := self.loaded.keys() - wanted):
            # Requests under way hold their own reference; the session closes when the last one ends.
            self.loaded = {version: self.loaded[version] for version in wanted}
            for version in retired:
                self._report(version, Status("END"))
            gc.collect()

    def _load(self, version: int, folder: Path) -> None:
        listing = _listing(folder)
        self._report(version, Status("LOADING"))
        try:
            model = LocalModel(folder)
            model.warm_up()
        except Exception as error:  # Whatever is wrong with a new version, the old one must go on serving.
            self._broken[version] = listing
            self._report(version, Status("END", first_line(error)))
        else:
            self.loaded = {**self.loaded, version: model}
            self._report(version, Status("AVAILABLE"))

    def _report(self, version: int, status: Status) -> None:
        self.statuses = {**self.statuses, version: status}
        _log.info("%s version %d: %s", self.config.name, version, " ".join(status).strip())


def _listing(folder: Path) -> object:
    try:
        return sorted((str(path), path.stat().st_size, path.stat().st_ctime_ns) for path in folder.rglob("*"))
    except OSError:
        return None  # It is changing at this moment.
