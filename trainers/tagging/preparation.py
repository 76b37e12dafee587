"""Labels the corpora of a tagger's training, and holds out its dev sets."""

import itertools
from collections.abc import Sequence

import numpy as np

from configs.errors import UserError
from configs.tagger import TaggerConfig
from corpora.splits import held_out
from corpora.tagging import labels
from corpora.tagging.segments import Corpus
from models.text.words import split_texts

LEAST_SOURCES = 10
_MOST_HELD_OUT = 10_000


def prepare(
    train: Sequence[Corpus], dev: Sequence[Corpus], config: TaggerConfig
) -> tuple[Corpus, list[Corpus]]:
    """Labels the corpora, and joins those of `train`.

    Without `dev`, it holds out all the segments of some sources. Each corpus's share is a dev corpus.
    """
    train = [labels.labelled(c, split_texts, ignore_case=config.ignore_case, with_hter=False) for c in train]
    train = [corpus.having(segment for segment in corpus.segments if segment.tags) for corpus in train]
    sources = [source for corpus in train for source in corpus.sources]
    name = ", ".join(corpus.name for corpus in train)
    if (count := len(set(sources))) < LEAST_SOURCES:
        raise UserError(
            f"{name}: only {count} different sources have a labelled translation. Training needs "
            f"{LEAST_SOURCES}, and a few hundred to be of use."
        )
    if not dev:
        share = min(config.held_out, _MOST_HELD_OUT / count)
        hidden = set(itertools.compress(sources, held_out(sources, share, config.seed)))
        dev = [
            part for c in train if (part := c.having(s for s in c.segments if s.source in hidden)).segments
        ]
        train = [c.having(s for s in c.segments if s.source not in hidden) for c in train]
    dev = [labels.labelled(corpus, split_texts, ignore_case=config.ignore_case) for corpus in dev]
    if empty := next((corpus for corpus in dev if not len(corpus.gold_tags)), None):
        raise UserError(f"{empty.name}: every translation is empty. Give --dev a corpus with words to tag.")
    learned = labels.joined(train, split_texts)
    if np.ptp(learned.gold_tags) == 0:
        raise UserError(f"{name}: all words have the same tag. Check that the post-edits are the right ones.")
    return learned, dev
