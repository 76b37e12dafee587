"""Roll-ins, roll-outs and their costs, for many segments at once."""

import dataclasses
from collections.abc import Callable, Iterator

import numpy as np

from corpora.batching import padded_index
from corpora.tagging import word_metrics
from models.tagging import tag_history
from trainers.run import cluster

# Cells of one batch's padded arrays.
_BATCH_WORDS = 100_000

Loss = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Takes a roll-out's confusion counts [..., 4] and those of the rest of the corpus, and returns its loss."""


def sentence_f1_mult(counts: np.ndarray, _: np.ndarray) -> np.ndarray:
    """The paper's loss. A tag that the gold sentence lacks has no F1, so the other tag's F1 decides alone."""
    gold_ok, gold_bad = counts[..., :2].sum(axis=-1), counts[..., 2:].sum(axis=-1)
    return 1 - np.where(gold_ok, word_metrics.f1_ok(counts), 1) * np.where(
        gold_bad, word_metrics.f1_bad(counts), 1
    )


LOSSES: dict[str, Loss] = {
    "sentence_f1_mult": sentence_f1_mult,
    "corpus_f1_mult": lambda counts, rest: 1 - word_metrics.f1_mult(counts + rest),
    "corpus_mcc": lambda counts, rest: 1 - word_metrics.mcc(counts + rest),
}


@dataclasses.dataclass(frozen=True)
class Policy:
    """Tags the N words of a corpus: as the expert where `expert` is set, and elsewhere as the classifier."""

    lengths: np.ndarray  # [segments]
    gold: np.ndarray  # [N]
    observed: np.ndarray  # [N]: the observed part of the classifier's score
    state_scores: np.ndarray  # [states]: the structural part
    expert: np.ndarray | bool = False  # [N]

    def mixed_with_expert(self, p: float, rng: np.random.Generator) -> "Policy":
        """Hands each word to the expert with probability `p`."""
        return dataclasses.replace(self, expert=rng.random(len(self.gold)) < p)

    def forced(self) -> np.ndarray:
        """Returns observed scores [N] that no structural score can outweigh at the expert's words."""
        return np.where(self.expert, np.where(self.gold, np.inf, -np.inf), self.observed).astype(np.float32)


@dataclasses.dataclass(frozen=True)
class Trajectory:
    tags: np.ndarray  # [N]
    states: np.ndarray  # [N]: the structural state in which each tag was chosen


def roll_in(policy: Policy) -> Trajectory:
    """Tags every segment from left to right."""
    scores = policy.forced()
    tags, states = np.zeros(len(scores), np.int8), np.zeros(len(scores), np.int16)
    for index, mask in _batches(policy.lengths):
        state = np.full(len(index), tag_history.START)
        for word, real in zip(index.T, mask.T, strict=True):
            tag = scores[word] + policy.state_scores[state] > 0
            tags[word[real]], states[word[real]] = tag[real], state[real]
            state = tag_history.NEXT[2 * state + tag]
    return Trajectory(tags, states)


def roll_out_costs(policy: Policy, trajectory: Trajectory, loss: str) -> np.ndarray:
    """Returns costs [N, 2]: the loss after taking each action at a word and letting `policy` finish."""
    if loss == "zero_one":
        return (policy.gold[:, None] != np.arange(2)).astype(np.float64)
    scores, costs = policy.forced(), np.zeros((len(policy.gold), 2))
    corpus_counts = word_metrics.confusion(policy.gold, trajectory.tags)
    workers = cluster.current()
    for batch in _batches(policy.lengths):
        # Each worker rolls out its share of the segments, and leaves the costs of the rest at 0.
        index, mask = (array[workers.worker :: workers.workers] for array in batch)
        gold = (policy.gold[index] == 1) & mask
        rolled_in = (trajectory.tags[index] == 1) & mask
        # Padding scores minus infinity, so it is never BAD and adds to no count.
        padded = np.where(mask, scores[index], -np.inf)
        bad, hits = _finish(padded, policy.state_scores, trajectory.states[index], rolled_in, gold)
        words, gold_bad = mask.sum(axis=1)[:, None, None], gold.sum(axis=1)[:, None, None]
        own = _counts(words, gold_bad, *(x.sum(axis=1)[:, None, None] for x in (rolled_in, rolled_in & gold)))
        costs[index[mask]] = LOSSES[loss](_counts(words, gold_bad, bad, hits), corpus_counts - own)[mask]
    return workers.summed(costs)


def _finish(
    scores: np.ndarray, state_scores: np.ndarray, states: np.ndarray, rolled_in: np.ndarray, gold: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Runs the roll-out of each action at each word. All arguments but `state_scores` are [B, W].

    Returns [B, W, 2] twice: how many BAD tags the whole sequence has, and how many of them are right.
    """
    action = np.arange(2, dtype=np.int32)
    state = tag_history.NEXT[2 * states[..., None] + action]
    right = rolled_in & gold
    bad = (np.cumsum(rolled_in, axis=1, dtype=np.int32) - rolled_in)[..., None] + action
    hits = (np.cumsum(right, axis=1, dtype=np.int32) - right)[..., None] + action * gold[..., None]
    for t in range(1, scores.shape[1]):
        # Every roll-out that branched before word t tags it now.
        tag = scores[:, t, None, None] + state_scores[state[:, :t]] > 0
        state[:, :t] = tag_history.NEXT[2 * state[:, :t] + tag]
        bad[:, :t] += tag
        hits[:, :t] += tag & gold[:, t, None, None]
    return bad, hits


def _counts(words: np.ndarray, gold_bad: np.ndarray, bad: np.ndarray, hits: np.ndarray) -> np.ndarray:
    return np.stack([words - gold_bad - bad + hits, bad - hits, gold_bad - hits, hits], axis=-1)


def _batches(lengths: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yields the flat index and the mask [B, W] of segments of like length, leaving out empty ones."""
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    starts = np.cumsum(lengths) - lengths
    while len(order):
        rows = order[: _BATCH_WORDS // lengths[order[0]] + 1]
        rows = rows[4 * lengths[rows] > 3 * lengths[rows[0]]]
        yield padded_index(lengths, rows, starts)
        order = order[len(rows) :]
