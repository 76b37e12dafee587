"""Trains the default ranker on its curriculum, and calibrates it on the judgements that people made."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import scipy.optimize
import scipy.special

from configs.ranker import RankerConfig
from corpora import trained_on
from corpora.ranking import judgements, rank_metrics
from corpora.ranking.trails import Sentence, texts_of
from corpora.splits import held_out
from export.signatures import LiveModel
from models.ranker import Ranker
from models.ranker.verdicts import judge_with
from serving.evaluation import ranking
from trainers.ranker import curriculum, fitting, starting
from trainers.ranker.judged_pairs import judged_pairs
from trainers.ranker.training import split_keys
from trainers.run import results

# Sources from each MQM set; sentences for each pair and shape of crowd; and generated twins.
RATED, SIMULATED, HARMED_SENTENCES, HARMED_STRINGS = 30, 6, 600, 1200


def train_preset(config: RankerConfig, out: Path) -> dict[str, Any]:
    results.begin(out, overwrite=False)
    # The tagger was trained on none of this text, so it errs here as it will on a user's.
    trails = curriculum.joined(
        [
            *curriculum.rated_rivals(RATED),
            *map(curriculum.with_human_roots, curriculum.crowds("dev", SIMULATED), itertools.count()),
            curriculum.harmed_sentences("dev", HARMED_SENTENCES),
            curriculum.harmed_strings(HARMED_STRINGS),
        ]
    )
    sentences, start = trails.sentences, starting.start_of(config)
    hidden = held_out(split_keys(sentences, config.split_by), config.held_out, config.seed)
    is_rated = np.array([sentence.document == curriculum.RATED for sentence in sentences])

    def trained(work: Path | None) -> results.Trained:
        described = fitting.describe_all(sentences, config, judge_with(start.tagger))
        pairs = judged_pairs(sentences)
        ranker, _ = fitting.fit(described, pairs.where(~hidden[pairs.sentence]), None, start, work)
        answers = list(zip(sentences, fitting.preferences(ranker, described, sentences), strict=True))
        _calibrate(ranker, list(itertools.compress(answers, is_rated)))
        judged = ranking.ranker_counts(
            [
                rank_metrics.sentence_counts(s, p, judgements.ranks_by_wins((p > 0.5).sum(axis=1)))
                for s, p in itertools.compress(answers, hidden & is_rated)
            ]
        )
        rows = trained_on.hashes(texts_of(itertools.compress(sentences, is_rated)))
        return results.Trained(LiveModel(ranker), {"dev": judged.scores() | judged.sizes()}, rows)

    return results.write_run(out, config, {"train": trails.fingerprint()}, False, trained)


def _calibrate(ranker: Ranker, answers: Sequence[tuple[Sentence, np.ndarray]]) -> None:
    """Simulated judges are surer than people, so all scores are scaled to make people's the likeliest."""
    won = np.concatenate([preference[judgements.known_wins(s)] for s, preference in answers])
    logits = scipy.special.logit(won.astype(float).clip(1e-6, 1 - 1e-6))
    scale = scipy.optimize.minimize_scalar(lambda t: np.logaddexp(0, -t * logits).mean(), bounds=(0.1, 10)).x
    ranker.head.first.assign(ranker.head.first * scale)
