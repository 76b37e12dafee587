"""TFX's last three stages, for one RUN: validate, evaluate, push."""

import contextlib
import logging
from pathlib import Path

import keras

from configs.errors import UserError
from configs.reading import PLAIN, Reading
from corpora.ranking.trails import Trails
from corpora.ranking.votes import read_judged
from corpora.tagging.reading import read_corpus
from corpora.tagging.segments import Corpus
from export.release import base_path, comparison, validation
from export.release.comparison import Tolerance
from export.release.validation import Refused
from export.signatures import LiveModel
from serving import locations
from serving.clients.ranker import RankerClient
from serving.clients.tagger import TaggerClient
from serving.runners.local import LocalModel, first_line

_log = logging.getLogger("postedit")


def push(
    run: str | Path,
    base: Path,
    data: str | Path | None = None,
    tolerance: Tolerance = Tolerance(),  # noqa: B008
    votes: str | None = None,
    reading: Reading = PLAIN,
) -> int:
    """Returns the new version's number, or raises `Refused` and leaves the versions as they were."""
    folder = locations.folder(run)
    export = folder / "export" / "1"
    if not (folder / "model.keras").exists() or not export.is_dir():
        raise UserError(
            f"{run}: is not a finished RUN, with model.keras and export/1. Give a trainer's --out."
        )
    if (base / "saved_model.pb").exists() or (base / "model.keras").exists() or base.is_file():
        raise UserError(f"{base}: is not a base path. Give --to a new folder, or one of numbered versions.")
    locations.check_card(export)
    try:
        live = LiveModel(keras.saving.load_model(folder / "model.keras"))
    except Exception as error:  # A damaged archive fails with whatever its first broken part raises.
        raise Refused(f"its model.keras cannot be loaded: {first_line(error)}") from error
    labelled: Corpus | Trails | None = None
    if data:
        labelled = read_corpus(data, reading) if live.kind == "tagger" else read_judged(data, votes, reading)
    base.mkdir(parents=True, exist_ok=True)
    # The copy is what gets checked, so a fault in copying cannot slip through.
    with base_path.locked(base), base_path.staged(export, base) as copy:
        signatures = validation.validate(copy, live)
        _log.info("The export loads in a fresh process, and matches model.keras.")
        if served := _served(base):
            with contextlib.closing(served):
                validation.check_compatible(signatures, served.signatures)
                if labelled:
                    _evaluate(served, live, labelled, tolerance)
        elif labelled:
            _log.info("No version is served yet, so there is nothing to compare with.")
        return base_path.publish(copy)


def _served(base: Path) -> LocalModel | None:
    """Returns the highest version that loads: a broken one never took over."""
    for folder in reversed(locations.versions(base).values()):
        try:
            return LocalModel(folder)
        except UserError as error:
            _log.warning("Passing over %s", error)
    return None


def _evaluate(served: LocalModel, live: LiveModel, data: Corpus | Trails, tolerance: Tolerance) -> None:
    if isinstance(data, Corpus):
        metric, ignore_case = live.model.settings.metric, live.model.settings.ignore_case
        rows = comparison.compare_taggers(
            TaggerClient(served), TaggerClient(live), data, metric, ignore_case, tolerance
        )
    else:
        metric, rows = (
            "accuracy",
            comparison.compare_rankers(RankerClient(served), RankerClient(live), data, tolerance),
        )
    print(comparison.as_table(rows, metric))
    if worse := [row.name for row in rows if row.worse]:
        raise Refused(
            f"its {metric} is below that of {served.name} on: {', '.join(worse)}. The tolerance is "
            f"{tolerance.overall} overall and {tolerance.in_slice} in a slice."
        )
