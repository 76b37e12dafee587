"""The Python API. Each function imports what it needs, so that `import postedit` stays quick."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from configs import loading, processor, ranker, tagger
from configs.command_line import quiet_tensorflow
from configs.loading import Config
from postedit import clashes
from serving.locations import DEFAULT_TAGGER

if TYPE_CHECKING:
    import pandas as pd

    from serving.clients.ranker import RankerClient
    from serving.clients.tagger import TaggerClient


def load(model: str | Path = DEFAULT_TAGGER) -> "TaggerClient | RankerClient":
    """Returns an object with `tag(sources, translations)` or `rank(dataframe)`.

    Args:
        model: a RUN folder, a SavedModel folder, a base path, a preset's name or `grpc://HOST:PORT/NAME`.
    """
    quiet_tensorflow()
    from serving import opening

    return opening.load(model)


def train_tagger(
    train: str | Path | Sequence[str | Path],
    out: str | Path,
    dev: str | Path | Sequence[str | Path] | None = None,
    config: str | Path = "default",
    overwrite: bool = False,
    **settings: object,
) -> dict[str, Any]:
    """Does what `python -m trainers.vdagger` does, and returns the metrics. `settings` are config keys."""
    chosen = _chosen(tagger.NAMED, config, settings)
    quiet_tensorflow()
    processor.prepare(chosen)
    from corpora.tagging.reading import read_corpus
    from export.release.data_files import Files
    from trainers import tagger_training as trainer

    learned, checked = ([read_corpus(name) for name in _names(given)] for given in (train, dev))
    return trainer.train_tagger(
        learned, checked, chosen, Path(out), overwrite, Files(_names(train) + _names(dev))
    )


def train_ranker(
    data: "str | Path | pd.DataFrame",
    out: str | Path,
    dev: str | Path | None = None,
    config: str | Path = "default",
    overwrite: bool = False,
    votes: str | Path | None = None,
    **settings: object,
) -> dict[str, Any]:
    """Does what `python -m trainers.siamese` does, and returns the metrics. `settings` are config keys."""
    chosen = _chosen(ranker.NAMED, config, settings)
    quiet_tensorflow()
    from corpora.ranking.trails import read_trails
    from corpora.ranking.votes import read_judged
    from export.release.data_files import Files
    from trainers.ranker import training as trainer

    files = Files([str(dev)]) if dev else Files(_names(data), votes=votes and str(votes))  # type: ignore[arg-type]
    return trainer.train_ranker(
        read_judged(data, votes), read_trails(dev) if dev else None, chosen, Path(out), overwrite, files
    )


def _chosen(named: Mapping[str, Config], config: str | Path, settings: Mapping[str, object]) -> Config:
    clashes.check(clashes.TO_TRAIN)
    return loading.resolve(named, config, [f"{key}={value}" for key, value in settings.items()])


def _names(given: object) -> list[str]:
    """Returns the file names in one argument. A data frame has none."""
    if isinstance(given, str | Path):
        return [str(given)]
    return list(map(str, given)) if isinstance(given, Iterable) and not hasattr(given, "columns") else []
