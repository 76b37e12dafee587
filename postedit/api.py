"""The Python API. Each function imports what it needs, so that `import postedit` stays quick."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from configs import loading, processor, ranker, tagger
from configs.command_line import quiet_tensorflow
from serving.locations import DEFAULT_TAGGER

if TYPE_CHECKING:
    import pandas as pd


def load(model: str | Path = DEFAULT_TAGGER) -> Any:
    """Returns an object with `tag(sources, translations)` or `rank(dataframe)`.

    Args:
        model: a RUN folder, a SavedModel folder, a base path, a preset's name or `grpc://HOST:PORT/NAME`.
    """
    quiet_tensorflow()
    from serving import clients

    return clients.load(model)


def train_tagger(
    train: str | Path | Sequence[str | Path],
    out: str | Path,
    dev: str | Path | Sequence[str | Path] | None = None,
    config: str | Path = "default",
    overwrite: bool = False,
    **settings: object,
) -> dict[str, Any]:
    """Does what `python -m trainers.vdagger` does, and returns the metrics. `settings` are config keys."""
    chosen = loading.updated(loading.resolve(tagger.NAMED, config), settings, "train_tagger")
    quiet_tensorflow()
    processor.prepare(chosen)
    from corpora.tagging.reading import read_corpus
    from trainers.tagging import training as trainer

    learned, checked = (
        list(map(read_corpus, [names] if isinstance(names, str | Path) else names))
        for names in (train, dev or [])
    )
    return trainer.train_tagger(learned, checked, chosen, Path(out), overwrite)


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
    chosen = loading.updated(loading.resolve(ranker.NAMED, config), settings, "train_ranker")
    quiet_tensorflow()
    from corpora.ranking.trails import read_trails
    from corpora.ranking.votes import read_judged
    from trainers.ranker import training as trainer

    return trainer.train_ranker(
        read_judged(data, votes), read_trails(dev) if dev else None, chosen, Path(out), overwrite
    )
