"""The paper's 22 features in plain Python, to time the peers as their users run them."""

import collections
import importlib.util
import math
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

import numpy as np
import pandas as pd

from corpora.segments import Corpus, split_at_spaces


def _file_alone(name: str) -> ModuleType:
    """Its package would import TensorFlow, whose time and memory are not the peers' to bear."""
    path = Path(__file__).parents[1] / "trainers" / "tagger" / f"{name}.py"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


ibm1, word_classes = _file_alone("ibm1"), _file_alone("word_classes")

_ORDER = 4
Ngrams = collections.Counter[tuple[str, ...]]


class Features:
    """Learns n-grams, word classes and alignment from a corpus of WMT files with post-edits."""

    def __init__(self, corpus: Corpus) -> None:
        sources = [split_at_spaces(segment.source.lower()) for segment in corpus.segments]
        targets = [split_at_spaces((segment.post_edit or "").lower()) for segment in corpus.segments]
        self._source_ngrams, self._ngrams = _count(sources), _count(targets)
        self._source_classes, self._classes = _classes(sources), _classes(targets)
        frequency = collections.Counter(word for words in targets for word in words if word.isalpha())
        self._stopwords = {word for word, _ in frequency.most_common(word_classes.STOPWORDS)}
        self._translations = _translations(sources, targets)

    def of(self, source_text: str, translation: str, own_post_edit: str | None = None) -> list[list[str]]:
        """For a training segment, `own_post_edit` has its n-grams left out."""
        cased = split_at_spaces(translation)
        words, source = split_at_spaces(translation.lower()), split_at_spaces(source_text.lower())
        own = [[], []] if own_post_edit is None else [[source], [split_at_spaces(own_post_edit.lower())]]
        source_from, source_to = _longest(source, self._source_ngrams, _count(own[0]))
        longest_from, longest_to = _longest(words, self._ngrams, _count(own[1]))
        backoff = [
            0,
            *(_backoff(now, before) for now, before in zip(longest_to, [0, *longest_to], strict=False)),
            0,
        ]
        around, source_around = ["<s>", *words, "</s>"], ["<s>", *source, "</s>"]
        segment = [f"sl={len(source)}", f"tl={len(words)}", f"r={10 * len(source) // max(len(words), 1)}"]
        items = []
        for i, word in enumerate(words):
            item = [
                *(f"w={word}", f"w-={around[i]}", f"w+={around[i + 2]}", *segment),
                f"stop={word in self._stopwords}",
                f"punct={unicodedata.category(word[0])[0] in 'PS'}",
                f"name={i > 0 and cased[i][0].isupper()}",
                f"digit={word[0].isdigit()}",
                *(f"from={longest_from[i]}", f"to={longest_to[i]}", f"c={self._classes.get(word, 0)}"),
                *(f"b-={backoff[i]}", f"b={backoff[i + 1]}", f"b+={backoff[i + 2]}"),
            ]
            if (j := self._aligned(word, (i + 0.5) / len(words), source)) is not None:
                item += [f"s={source[j]}", f"s-={source_around[j]}", f"s+={source_around[j + 2]}"]
                item += [
                    f"sfrom={source_from[j]}",
                    f"sto={source_to[j]}",
                    f"sc={self._source_classes.get(source[j], 0)}",
                ]
            items.append(item)
        return items

    def _aligned(self, word: str, place: float, source: Sequence[str]) -> int | None:
        best, chosen, known = 0.004, None, self._translations.get(word, {})
        for j, candidate in enumerate(source):
            if candidate in known or candidate == word:
                score = known.get(candidate, 0.5) * math.exp(-4 * abs((j + 0.5) / len(source) - place))
                if score > best:
                    best, chosen = score, j
        return chosen


def _count(texts: Sequence[Sequence[str]]) -> Ngrams:
    return collections.Counter(
        tuple(words[i : i + n])
        for words in texts
        for n in range(1, _ORDER + 1)
        for i in range(len(words) - n + 1)
    )


def _longest(words: Sequence[str], counts: Ngrams, own: Ngrams) -> tuple[list[int], list[int]]:
    starting, ending = [0] * len(words), [0] * len(words)
    for i in range(len(words)):
        for n in range(1, min(_ORDER, len(words) - i) + 1):
            ngram = tuple(words[i : i + n])
            if counts.get(ngram, 0) <= own.get(ngram, 0):
                break
            starting[i], ending[i + n - 1] = n, max(n, ending[i + n - 1])
    return starting, ending


def _backoff(longest: int, before: int) -> int:
    return 7 if longest > 2 else 5 + (before > 1) if longest == 2 else 2 + min(before, 2) if longest else 1


def _classes(texts: Sequence[Sequence[str]]) -> dict[str, int]:
    running = [word for words in texts for word in words]
    first = np.array([i == 0 for words in texts for i in range(len(words))])
    classes = word_classes.induce(pd.factorize(np.array(running, dtype=object))[0], first, 48, seed=0)
    return dict(zip(running, classes.tolist(), strict=True))


def _translations(
    sources: Sequence[Sequence[str]], targets: Sequence[Sequence[str]]
) -> dict[str, dict[str, float]]:
    ids: dict[str, int] = {}
    keys, priors, owners, seen = [], [], [], 0
    for source, target in zip(sources, targets, strict=True):
        f, e = (
            np.array([ids.setdefault(word, len(ids)) for word in side], np.int64) for side in (source, target)
        )
        keys.append((e[:, None] << 32 | f).ravel())
        places = [(np.arange(len(side)) + 0.5) / max(len(side), 1) for side in (e, f)]
        priors.append(np.exp(-4 * np.abs(places[0][:, None] - places[1]), dtype=np.float32).ravel())
        owners.append(np.repeat(seen + np.arange(len(e)), len(f)))
        seen += len(e)
    pair, pairs = pd.factorize(np.concatenate(keys))
    source_of = pairs & 0xFFFFFFFF
    counts = np.bincount(
        pair, ibm1.expected_links(np.concatenate(owners), pair, source_of, np.concatenate(priors))
    )
    probability = counts / (np.bincount(source_of, counts)[source_of] + 1)
    words, table = list(ids), collections.defaultdict[str, dict[str, float]](dict)
    for key, value in zip(pairs[counts >= 0.05].tolist(), probability[counts >= 0.05].tolist(), strict=True):
        table[words[key >> 32]][words[key & 0xFFFFFFFF]] = value
    return table
