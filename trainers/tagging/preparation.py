"""Labels the corpora of a tagger's training, and finds it dev sets that it will not have seen."""

import itertools
import logging
from collections.abc import Sequence

import numpy as np

from configs.errors import UserError
from configs.tagger import TaggerConfig
from corpora import trained_on
from corpora.segments import Corpus, Segment
from corpora.splits import shuffled_groups
from corpora.tagging import labels
from models.text.words import split_texts

LEAST_SOURCES = 10
_MOST_HELD_OUT = 10_000
_log = logging.getLogger("postedit")


def prepare(
    train: Sequence[Corpus], dev: Sequence[Corpus], config: TaggerConfig, known: np.ndarray | None = None
) -> tuple[Corpus, list[Corpus]]:
    """Labels the corpora, and joins those of `train`.

    Without `dev`, it holds out all the segments of some sources. Each corpus's share is a dev corpus.

    Args:
        known: the hashes of rows that the model has learned before.
    """
    known = trained_on.hashes([]) if known is None else known
    train = [_usable(corpus, config, with_hter=False) for corpus in train]
    name = ", ".join(corpus.name for corpus in train)
    if (count := len({source for corpus in train for source in corpus.sources})) < LEAST_SOURCES:
        raise UserError(
            f"{name}: only {count} different sources have a labelled translation. Training needs "
            f"{LEAST_SOURCES}, and a few hundred to be of use."
        )
    if not _tells_apart([segment for corpus in train for segment in corpus.segments]):
        raise UserError(f"{name}: all words have the same tag. Check that the labels are the right ones.")
    if not dev:
        train, dev = _split(train, min(config.held_out, _MOST_HELD_OUT / count), config.seed, known)
    learned = labels.joined(train, split_texts)
    known = np.append(known, trained_on.hashes(learned.texts))
    return learned, [_unseen(_usable(corpus, config, with_hter=True), known) for corpus in dev]


def _usable(corpus: Corpus, config: TaggerConfig, with_hter: bool) -> Corpus:
    """Only a pretrained encoder learns from ratings."""
    corpus = labels.labelled(corpus, split_texts, ignore_case=config.ignore_case, with_hter=with_hter)
    if config.encoder != "pretrained" and all(segment.tags is None for segment in corpus.segments):
        raise UserError(
            f"{corpus.name}: has ratings, and no post-edits or tags. Train with --config encoder."
        )
    reads_ratings = config.encoder == "pretrained"
    return corpus.having(s for s in corpus.segments if s.tags or (reads_ratings and s.is_rated))


def _tells_apart(segments: Sequence[Segment]) -> bool:
    """Whether some label differs between the words, or between the segments."""
    tags = set(b"".join(segment.tags or b"" for segment in segments))
    ratings = ({getattr(s, name) for s in segments} - {None} for name in ("wrong", "score"))
    return any(len(values) > 1 for values in (tags, *ratings))


def _split(
    corpora: Sequence[Corpus], share: float, seed: int, known: np.ndarray
) -> tuple[list[Corpus], list[Corpus]]:
    """Holds out a share of the sources, and more if those have no error among them."""
    segments = [segment for corpus in corpora for segment in corpus.segments]
    groups = shuffled_groups([_unspaced(segment) for segment in segments], seed)
    new = ~np.isin(trained_on.hashes((s.source, s.translation) for s in segments), known)
    order = np.unique(groups[new])
    for count in range(max(round(share * (groups.max() + 1)), 1), (groups.max() + 1) // 2 + 1):
        rows = new & np.isin(groups, order[:count])
        if _tells_apart(list(itertools.compress(segments, rows))):
            break
    else:
        names = ", ".join(corpus.name for corpus in corpora)
        raise UserError(
            f"{names}: too few of its segments have an error and are new to the model, so none can be held "
            "out. Give --dev."
        )
    hidden = {_unspaced(segment) for segment in itertools.compress(segments, rows)}
    dev = [corpus.having(s for s in corpus.segments if _unspaced(s) in hidden) for corpus in corpora]
    train = [corpus.having(s for s in corpus.segments if _unspaced(s) not in hidden) for corpus in corpora]
    telling = [corpus for corpus in dev if _tells_apart(corpus.segments)]
    return train, telling or [labels.joined(dev, split_texts)]


def _unspaced(segment: Segment) -> str:
    """One source in raw and in tokenized form is the same source."""
    return "".join(segment.source.split())


def _unseen(dev: Corpus, known: np.ndarray) -> Corpus:
    seen = np.isin(trained_on.hashes(dev.texts), known)
    left = dev.having(itertools.compress(dev.segments, ~seen))
    if seen.any():
        _log.warning(
            "%s: left out %d of %d dev segments, which are trained on.", dev.name, seen.sum(), len(seen)
        )
    if not _tells_apart(left.segments):
        problem = "no segment that is not trained on" if seen.all() else "the same label on every word"
        raise UserError(
            f"{dev.name}: has {problem if len(seen) else 'no words'}, so it can tell nothing. Give --dev "
            "other text, with some errors in it, or leave --dev out."
        )
    return left
