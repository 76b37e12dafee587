"""Runs a pretrained tagger's encoder and heads over tokenized segments."""

from collections.abc import Iterator, Sequence

import numpy as np
import scipy.special
import tensorflow as tf
import tqdm

from configs import processor
from corpora.segments import Segment, split_at_spaces
from models.pretrained_tagger import PretrainedTagger
from models.text.words import split_words

Encoded = dict[str, np.ndarray]
_BATCH = 1000


def training_dtype(tagger: PretrainedTagger) -> tf.DType:
    return tf.bfloat16 if processor.trains_in_bfloat16(tagger.settings) else tf.float32


class Encoder:
    """`PretrainedTagger.encode`, traced once. It must be made anew when the tagger is merged or unmerged."""

    def __init__(self, tagger: PretrainedTagger) -> None:
        @tf.function(input_signature=[tf.TensorSpec([None], tf.string)] * 2, autograph=False)
        def encode(*sides: tf.Tensor) -> dict[str, tf.Tensor]:
            source, words = (split_words(texts, tokenized=True) for texts in sides)
            return tagger.encode(source, words, training_dtype(tagger))

        self._encode = encode

    def __call__(self, segments: Sequence[Segment]) -> Encoded:
        parts = [found for _, found in self._batches(segments)]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def opinions(self, segments: Sequence[Segment]) -> Iterator[np.ndarray]:
        """Yields each segment's probabilities as one vector, in the order of `lessons.TARGETS`."""
        for batch, found in self._batches(segments):
            words, source_words = (
                np.array([len(split_at_spaces(getattr(s, side))) for s in batch])
                for side in ("translation", "source")
            )
            one = np.ones_like(words)
            sizes = {"word": words, "gap": words + 1, "source": source_words, "hter": one}
            sizes |= {"word_errors": words, "source_errors": source_words, "errors": one}
            found["word"] = found["word"][:, 0]
            parts = (
                np.split(scipy.special.expit(found[name]), np.cumsum(own)[:-1]) for name, own in sizes.items()
            )
            yield from (np.concatenate(own, axis=None).astype(np.float16) for own in zip(*parts, strict=True))

    def _batches(self, segments: Sequence[Segment]) -> Iterator[tuple[Sequence[Segment], Encoded]]:
        with tqdm.tqdm(desc="encoding", total=len(segments), unit="segment", delay=20) as bar:
            for start in range(0, max(len(segments), 1), _BATCH):
                batch = segments[start : start + _BATCH]
                texts = [s.source for s in batch], [s.translation for s in batch]
                found = self._encode(*(tf.constant(side, tf.string) for side in texts))
                yield batch, {name: values.numpy() for name, values in found.items()}
                bar.update(len(batch))
