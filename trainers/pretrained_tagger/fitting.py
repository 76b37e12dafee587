"""Trains the tagger on a pretrained encoder: LoRA, then V-DAGGER on the frozen outputs, then thresholds."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import tensorflow as tf
import tqdm

from configs.errors import UserError
from configs.tagger import TaggerConfig
from corpora.tagging import labels
from corpora.tagging.segments import Corpus, Segment
from export.pretrained.adapter import on_backbone, read_adapter
from export.pretrained.backbone import read_backbone
from models.pretrained_tagger import PretrainedTagger
from models.pretrained_tagger.edit_heads import WORD_FEATURES
from models.text.words import split_texts, split_words
from serving import locations
from trainers.pretrained_tagger import adaptation, thresholds
from trainers.run.stage import Stage, seed_everything
from trainers.tagger.per_word import Arrays
from trainers.tagging.classifier import Classifier, Instances
from trainers.tagging.imitation import imitate

# All the windows of a segment are trained on at once, with about 0.6 MB for each of their pieces.
_LONGEST = 6_000
_log = logging.getLogger("postedit")


def fit(
    train: Corpus, dev: Sequence[Corpus], config: TaggerConfig, folder: Path | None = None
) -> tuple[PretrainedTagger, Stage]:
    """Trains on labelled corpora. Each corpus of `dev` gets thresholds of its own."""
    # HTER is slow to derive, so it waits until a large corpus is cut to what the steps can read.
    train = train.sample(
        max(config.encoder_steps * config.batch_pieces // 20, config.head_segments), config.seed
    )
    train = labels.labelled(train, split_texts, ignore_case=config.ignore_case)
    train, *dev = (labels.tokenized(corpus, split_texts) for corpus in (train, *dev))
    learned = _short_enough([train])
    if not learned:
        raise UserError(
            f"{train.name}: every segment is over {_LONGEST:,} characters. Split them into sentences."
        )
    backbone = read_backbone(config.backbone, config.layers)
    seed_everything(config.seed)
    tagger = on_backbone(config, backbone)
    del backbone
    if not _started_from_adapter(tagger):
        adaptation.standardise(tagger, learned)
    adaptation.adapt(tagger, learned, _short_enough(dev) or learned, folder)
    tagger.transformer.merge()

    train = train.sample(config.head_segments, config.seed)
    dev = [corpus.sample(config.dev_segments, config.seed) for corpus in dev]
    train_outputs, *dev_outputs = _encoded(tagger, [train, *dev])
    pooled = labels.joined(dev, split_texts)
    train_words = Instances(train_outputs["word"], train.gold_tags, train.word_counts)
    dev_words = Instances(
        np.concatenate([o["word"] for o in dev_outputs]), pooled.gold_tags, pooled.word_counts
    )
    if config.warm_start:
        tagger.head.observed.assign(np.eye(WORD_FEATURES)[0])
    classifier = Classifier(tagger.head, config, train_words)
    stage = imitate(classifier, train_words, dev_words, config, folder)
    thresholds.tune(tagger, classifier, dev, dev_outputs)
    return tagger, stage


def _short_enough(corpora: Sequence[Corpus]) -> list[Segment]:
    return [
        s for corpus in corpora for s in corpus.segments if len(s.source) + len(s.translation) <= _LONGEST
    ]


def _started_from_adapter(tagger: PretrainedTagger) -> bool:
    wanted = tagger.settings.start_from
    if wanted == "none":
        return False
    name = locations.PRESETS / locations.DEFAULT_TAGGER if wanted == "auto" else wanted
    adapter = read_adapter(name)
    misfit = adapter.misfit(tagger)
    if misfit and wanted != "auto":
        raise UserError(f"start_from={wanted}: it {misfit}")
    if misfit:
        _log.info("The shipped weights are for another encoder, so training starts from the backbone alone.")
    else:
        _log.info("Fine-tuning from %s.", Path(name).name)
        adapter.assign(tagger.encoder_variables)
    return not misfit


def _encoded(tagger: PretrainedTagger, corpora: Sequence[Corpus]) -> list[Arrays]:
    @tf.function(input_signature=[tf.TensorSpec([None], tf.string)] * 2, autograph=False)
    def encode(sources: tf.Tensor, translations: tf.Tensor) -> dict[str, tf.Tensor]:
        return tagger.encode(split_words(sources, True), split_words(translations, True))

    outputs = []
    with tqdm.tqdm(
        desc="features", total=sum(len(c.segments) for c in corpora), unit="segment", delay=3
    ) as bar:
        for corpus in corpora:
            parts = []
            for start in range(0, len(corpus.segments), 500):
                batch = corpus.having(corpus.segments[start : start + 500])
                parts.append(encode(tf.constant(batch.sources), tf.constant(batch.translations)))
                bar.update(len(batch.segments))
            outputs.append({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})
    return outputs
