"""V-DAGGER: Algorithm 1 of Beck, Vlachos, Paetzold and Specia (2016)."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import tensorflow as tf

from configs.tagger import TaggerConfig
from corpora.tagging import word_metrics
from trainers.run.stage import Stage
from trainers.tagging.classifier import Classifier, Examples, Instances
from trainers.tagging.rollouts import roll_in, roll_out_costs


def v_dagger(
    instances: Instances, classifier: Classifier, config: TaggerConfig, examples: list[Examples]
) -> Iterator[int]:
    """Trains `classifier`, and yields the number of each iteration once it has been learned.

    `examples` is the paper's E, one entry an iteration. It starts empty, or as a checkpoint left it.
    """
    # A warm start has had its round of exact imitation: the encoder's training on the gold tags.
    done = int(config.warm_start and config.encoder != "none")
    for i in range(done + len(examples) + 1, done + config.iterations + 1):
        rng = np.random.default_rng([config.seed, i])
        p = (1 - config.beta) ** (i - 1)
        learned = classifier.policy(instances)
        trajectory = roll_in(learned.mixed_with_expert(p, rng))
        costs = roll_out_costs(learned.mixed_with_expert(p, rng), trajectory, config.loss)
        examples.append(Examples.of(trajectory.states, costs))
        classifier.learn(instances, examples, rng)
        yield len(examples)


def imitate(
    classifier: Classifier,
    train: Instances,
    dev: Instances,
    config: TaggerConfig,
    folder: Path | None = None,
    after_iteration: Callable[[], object] = lambda: None,
) -> Stage:
    """Runs V-DAGGER, and leaves the classifier as it was after the iteration that did best on dev."""
    # The aggregated examples are part of a checkpoint, with a row for each iteration.
    saved = {
        name: tf.Variable(tf.zeros([0], dtype), shape=tf.TensorShape(None))
        for name, dtype in zip(Examples._fields, (tf.int16, tf.float32), strict=True)
    }
    stage = Stage(folder, "v-dagger", config.iterations, classifier.state | saved, classifier.head.variables)
    examples = list(map(Examples, *(variable.numpy() for variable in saved.values())))
    for _ in v_dagger(train, classifier, config, examples):
        for variable, rows in zip(saved.values(), zip(*examples, strict=True), strict=True):
            variable.assign(np.stack(rows))
        scores = word_metrics.tag_scores(dev.gold, roll_in(classifier.policy(dev)).tags)
        stage.record(scores, scores[config.metric])
        after_iteration()
    stage.keep_best()
    return stage
