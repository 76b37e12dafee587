"""TFX's last three stages, for one RUN: validate, evaluate, push."""

import contextlib
import logging
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from configs.errors import UserError, first_line
from corpora import trained_on
from export.keras_file import read_keras_file
from export.pretrained.ranker_adapter import read_ranker
from export.release import base_path, comparison, data_files, validation
from export.release.comparison import Tolerance
from export.release.data_files import Files
from export.release.validation import Refused
from export.signatures import LiveModel
from serving import locations
from serving.clients.base import Client
from serving.kinds import KINDS, Kind, Labelled
from serving.runners.local import LocalModel

# With fewer rows than this, a comparison on what is left of the runs' own data would be chance.
_LEAST_FOUND = 20
_log = logging.getLogger("postedit")


def push(
    run: str | Path,
    base: Path,
    data: Files | None = None,
    tolerance: Tolerance = Tolerance(),  # noqa: B008
    force: bool = False,
) -> int:
    """Returns the new version's number, or raises `Refused` and leaves the versions as they were.

    Args:
        force: replaces a served version even where there is nothing to compare the two on.
    """
    folder = locations.folder(run)
    is_adapter = locations.tagger_of(folder) is not None
    if not (is_adapter or (folder / "model.keras").exists()) or not locations.versions(folder / "export"):
        raise UserError(
            f"{run}: is not a finished RUN, with model.keras and an export. Give a trainer's --out."
        )
    if (base / "saved_model.pb").exists() or (base / "model.keras").exists() or base.is_file():
        raise UserError(f"{base}: is not a base path. Give --to a new folder, or one of numbered versions.")
    export = locations.saved_model(folder)
    locations.check_card(export)
    try:
        live = LiveModel(read_ranker(folder) if is_adapter else read_keras_file(folder / "model.keras"))
    except Exception as error:  # A damaged archive fails with whatever its first broken part raises.
        raise Refused(f"its model.keras cannot be loaded: {first_line(error)}") from error
    kind = KINDS[live.kind]
    given = data and kind.read_labelled(data.names[0], data.votes, data.reading)
    base.mkdir(parents=True, exist_ok=True)
    # The copy is what gets checked, so a fault in copying cannot slip through.
    with base_path.locked(base), base_path.staged(export, base) as copy:
        signatures = validation.validate(copy, live)
        _log.info("The export loads in a fresh process, and matches model.keras.")
        if served := _served(base):
            with contextlib.closing(served):
                validation.check_compatible(signatures, served.signatures)
                known = np.append(served.rows_trained_on(), trained_on.read(copy / locations.TRAINED_ON))
                places = (folder / data_files.IN_A_RUN, _data_files_of(Path(served.name)))
                unseen = _unseen(given, known) if given else _found(kind, places, known)
                if unseen:
                    _evaluate(kind.client(served), copy, live.model.settings, unseen, tolerance)
                elif not force:
                    raise Refused(
                        f"there are no labelled rows that neither it nor {served.name} was trained on, so it "
                        "may be worse. Give --data such rows, or add --force."
                    )
        elif given:
            _log.info("No version is served yet, so there is nothing to compare with.")
        version = base_path.publish(copy)
        if (folder / data_files.IN_A_RUN).exists():
            _data_files_of(base / str(version)).parent.mkdir(exist_ok=True)
            shutil.copyfile(folder / data_files.IN_A_RUN, _data_files_of(base / str(version)))
        return version


def _data_files_of(version: Path) -> Path:
    return version.parent / ".data_files" / f"{version.name}.json"


def _served(base: Path) -> LocalModel | None:
    """Returns the highest version that loads: a broken one never took over."""
    for folder in reversed(locations.versions(base).values()):
        try:
            return LocalModel(folder)
        except UserError as error:
            _log.warning("Passing over %s", error)
    return None


def _unseen(data: Labelled, known: np.ndarray) -> Labelled:
    unseen = data.without(known)
    if left_out := len(data) - len(unseen):
        _log.info(
            "%s: left out %d of %d %s, which a model was trained on.",
            data.name,
            left_out,
            len(data),
            data.unit,
        )
    return unseen


def _found(kind: Kind, places: Sequence[Path], known: np.ndarray) -> Labelled | None:
    """Returns, of the runs' own data that can still be read, the file with the most unseen rows."""
    found = []
    for files in map(data_files.read, places):
        votes = files.votes and str(Path(files.folder, files.votes))
        for name in files.absolute():
            with contextlib.suppress(UserError, OSError):
                found.append(kind.read_labelled(name, votes, files.reading))
    best = max(found, key=lambda data: len(data.without(known)), default=None)
    return _unseen(best, known) if best and len(best.without(known)) >= _LEAST_FOUND else None


def _evaluate(served: Client, new: Path, settings: object, data: Labelled, tolerance: Tolerance) -> None:
    """Runs both exports as postedit serves them, so with their 8-bit encoders where they have one."""
    with type(served)(LocalModel(new)) as client:
        metric, rows = comparison.compare(served, client, data, settings, tolerance)
    print(comparison.as_table(rows, metric))
    if worse := [row.name for row in rows if row.worse]:
        raise Refused(
            f"its {metric} is below that of {served.model.name} on: {', '.join(worse)}. The tolerance is "
            f"{tolerance.overall} overall and {tolerance.in_slice} in a slice."
        )
