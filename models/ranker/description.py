"""All that the ranker knows of a batch before any of its own weights come in. Training caches this."""

import tensorflow as tf

from configs.ranker import RankerConfig
from models.ranker import faults
from models.ranker.candidates import Candidates, candidates
from models.ranker.step_features import step_features
from models.ranker.verdicts import Judge
from models.ranker.versions import Versions
from models.text.hashing import text_keys

Description = dict[str, tf.Tensor]


def describe(flat: Versions, config: RankerConfig, rules: bool, judge: Judge | None = None) -> Description:
    """Describes the M steps of N versions. Under the `rules`, a repeat is no step.

    Returns:
        `features` [M, F] and `worker` [M]. For each of the N: its `cell`; its `trail` among the M, with a
        `mask`; the `first` version of its candidate; whether it `is_repeat`, and whether it is `faulty`;
        and any reasons that the `judge` gives.
    """
    own, never = tf.range(tf.size(flat.row)), tf.zeros_like(flat.row, tf.bool)
    found = candidates(flat) if rules else Candidates(flat, own, never, own, None, None)
    steps = found.versions
    source = tf.gather(steps.source, steps.row)
    features = step_features(steps, config)
    if rules and config.text:
        features |= {
            "faulty": steps.faulty,
            "number_lost": faults.lost(source, steps.text, r"\d+"),
            "copies": tf.math.log(found.copies),
        } | ({"reverted": found.reverted} if config.history else {})
    columns = [tf.cast(values, tf.float32)[:, None] for values in features.values()]
    verdicts = dict(judge(source, steps.text)) if judge else {}
    if verdicts:
        columns.append(verdicts.pop("features"))
    last = slice(None) if config.history else slice(-1, None)
    trail, mask = (values[:, last] for values in steps.trails())
    of_steps = {"trail": trail, "mask": mask, **verdicts}
    return {name: tf.gather(values, found.written_at) for name, values in of_steps.items()} | {
        "features": tf.concat(columns, axis=1),
        "worker": text_keys(steps.worker),
        "cell": flat.cell,
        "first": found.first,
        "is_repeat": found.is_repeat,
        "faulty": tf.gather(flat.faulty, found.first) if rules else never,
    }
