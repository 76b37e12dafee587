"""Turns a tagger's padded outputs into records."""

import collections
from collections.abc import Callable
from typing import Any

import numpy as np

from corpora.checks import failed_checks
from corpora.segments import SEVERITIES, TAG_NAMES, Segment, Span, Tagged
from serving.runners.runner import Arrays

_TAG_NAMES = np.array(TAG_NAMES, dtype=object)


def _numbers(values: np.ndarray) -> list[float]:
    return values.astype(np.float64).round(6).tolist()


_FIELDS: dict[str, Callable[[np.ndarray], list[Any]]] = {
    "words": lambda words: list(map(bytes.decode, words.tolist())),
    "tags": lambda tags: _TAG_NAMES[tags].tolist(),
    "bad_probability": _numbers,
    "starts": np.ndarray.tolist,
    "ends": np.ndarray.tolist,
}


class Answer:
    """A batch's outputs, each converted at once so that no Python loop runs per word.

    Records are cut from them only when asked for: holding a window of them keeps the collector busy.
    """

    def __init__(self, outputs: Arrays) -> None:
        self._hter = _numbers(outputs["hter"])
        self._words = _Side(outputs, "", outputs["length"])
        self._others = []
        if "source_length" in outputs:
            self._others = [
                _Side(outputs, "gap_", outputs["length"] + 1),
                _Side(outputs, "source_", outputs["source_length"]),
            ]
        self._wrong = _numbers(outputs["error_probability"]) if "error_probability" in outputs else None
        self._spans = _spans(outputs) if self._wrong else {}

    def record(self, row: int, segment: Segment) -> Tagged:
        record: Any = {"id": segment.id}
        if self._wrong:
            record["error_probability"] = self._wrong[row]
            record["spans"] = [span.copy() for span in self._spans.get(row, ())]
        self._words.fill(record, row)
        record["hter"], record["checks"] = self._hter[row], failed_checks(segment)
        for side in self._others:
            side.fill(record, row)
        return record


class _Side:
    """The fields of all words, gaps or source words of a batch, one row after another."""

    def __init__(self, outputs: Arrays, prefix: str, counts: np.ndarray) -> None:
        real = np.arange(outputs[f"{prefix}tags"].shape[1]) < counts[:, None]
        names = (name for name in _FIELDS if prefix + name in outputs)
        self._fields = {prefix + name: _FIELDS[name](outputs[prefix + name][real]) for name in names}
        self._bounds = [0, *np.cumsum(counts).tolist()]

    def fill(self, record: dict[str, Any], row: int) -> None:
        own = slice(self._bounds[row], self._bounds[row + 1])
        for key, values in self._fields.items():
            record[key] = values[own]


def _spans(outputs: Arrays) -> dict[int, list[Span]]:
    """A span is a run of marked words. It takes the highest severity and probability among them."""
    spans = collections.defaultdict(list)
    for side, prefix, length in (("translation", "", "length"), ("source", "source_", "source_length")):
        severity, starts, ends, probability = (
            outputs[prefix + name] for name in ("severity", "starts", "ends", "word_error_probability")
        )
        marked = (severity > 0) & (np.arange(severity.shape[1]) < outputs[length][:, None])
        rows, edges = np.nonzero(np.diff(marked, axis=1, prepend=False, append=False))
        for row, first, end in zip(rows[::2].tolist(), edges[::2], edges[1::2], strict=True):
            spans[row].append(
                Span(
                    side=side,
                    start=int(starts[row, first]),
                    end=int(ends[row, end - 1]),
                    severity=SEVERITIES[severity[row, first:end].max()],
                    probability=round(float(probability[row, first:end].max()), 6),
                )
            )
    return spans
