"""The review pages. Each is one file with its data as JSON, which its script shows only ever as text."""

import base64
import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein

from corpora.checks import patterns
from corpora.files import replacing
from corpora.ranking.trails import Sentence
from corpora.tagging.segments import Reviewed
from postedit.reports import marks

_TEMPLATES = Path(__file__).with_name("templates")
_CODE = re.compile("|".join([patterns.URL, patterns.MARKUP, patterns.BRACES, patterns.PERCENT]), re.ASCII)
# A word with the space before it. From Thai to Myanmar, Khmer, kana and Han, it is one character.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3001-\u9fff"
_WORD = re.compile(rf"\s*+(?:[^\s{_UNSPACED}.,;:!?()\"]+|\S)|\s+")
# Without --threshold, the slider starts here.
_FIRST_THRESHOLD = 0.2


def write_tags(reviewed: Iterable[Reviewed], name: str, threshold: float | None, path: Path) -> None:
    def side(text: str, spans: list[marks.Span]) -> list[Any]:
        parts = marks.pieces(text, spans)
        return [
            _direction(text),
            *([t, round(100 * s.probability), int(s.bad)] if s else t for t, s in parts),
        ]

    rows = [
        {
            # A PO file's id is mostly its source.
            "id": "" if segment.id == segment.source else segment.id,
            "hter": record["hter"],
            "checks": record["checks"],
            "source": side(segment.source, [span for span in marks.spans(record, "source_") if span.bad]),
            "translation": side(segment.translation, marks.spans(record)),
        }
        for segment, record in reviewed
    ]
    rows.sort(key=lambda row: (not row["checks"], -row["hter"]))  # type: ignore[operator]
    _write(
        "tag", name, {"rows": rows, "threshold": _FIRST_THRESHOLD if threshold is None else threshold}, path
    )


def write_rankings(sentences: Sequence[Sentence], ranked: pd.DataFrame, name: str, path: Path) -> None:
    """`ranked` is the table that `postedit rank` writes."""
    columns = [ranked[column].to_numpy() for column in ("predicted_rank", "predicted_score", "duplicate")]
    rows = []
    for sentence in sentences:
        rank, score, duplicate = (column[sentence.rows].tolist() for column in columns)
        versions = [
            {
                "number": i + 1,
                "parent": int(sentence.parent[i]) + 1,
                "depth": depth,
                "worker": sentence.worker[i],
                "rank": rank[i],
                "score": score[i],
                "duplicate": duplicate[i],
                "text": [_direction(sentence.text[i]), *_changes(sentence, i)],
            }
            for i, depth in _depth_first(sentence.parent)
        ]
        rows.append(
            {
                "id": sentence.id,
                "source": [_direction(sentence.source), sentence.source],
                "versions": versions,
            }
        )
    _write("rank", name, {"rows": rows}, path)


def _depth_first(parent: np.ndarray) -> Iterator[tuple[int, int]]:
    waiting = [(-1, -1)]
    while waiting:
        version, depth = waiting.pop()
        yield from [(version, depth)] * (version >= 0)
        waiting += [(child, depth + 1) for child in np.flatnonzero(parent == version)[::-1].tolist()]


def _changes(sentence: Sentence, i: int) -> Iterator[str | list[str]]:
    """Yields the text that a version kept of its parent's, and `[element, text]` for what it changed."""
    new = _WORD.findall(sentence.text[i])
    old = _WORD.findall(sentence.text[sentence.parent[i]]) if sentence.parent[i] >= 0 else new
    old_done = done = 0
    for old_start, start, size in Levenshtein.editops(old, new).as_matching_blocks():
        changed = ("del", old[old_done:old_start]), ("ins", new[done:start])
        yield from ([element, "".join(words)] for element, words in changed if words)
        old_done, done = old_start + size, start + size
        yield "".join(new[start:done])


def _direction(text: str) -> str:
    """A browser goes by the first letter, which in right-to-left text is often that of a code or a name."""
    kinds = [] if text.isascii() else list(map(unicodedata.bidirectional, _CODE.sub("", text)))
    return "rtl" if 3 * (kinds.count("R") + kinds.count("AL")) > kinds.count("L") else "ltr"


def _write(kind: str, name: str, data: dict[str, Any], path: Path) -> None:
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(_TEMPLATES), autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    script = "".join((_TEMPLATES / file).read_text(encoding="utf-8") for file in ("list.js", f"{kind}.js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = environment.get_template(f"{kind}.html").render(name=name, data=data, script=script, digest=digest)
    with replacing(path) as scratch:
        scratch.write_bytes(page.encode(errors="replace"))
