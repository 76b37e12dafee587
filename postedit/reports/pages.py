"""The review pages. Each is one file with its data as JSON, which its script shows only ever as text."""

import base64
import hashlib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd
import regex
from rapidfuzz.distance import Levenshtein

from configs.limits import LIKELY_WRONG
from corpora.files import replacing
from corpora.ranking.rules import first_with_same_text
from corpora.ranking.trails import Sentence
from corpora.segments import Reviewed, Tagged
from corpora.syntaxes import patterns
from corpora.text import UNSPACED
from postedit.reports import marks

_TEMPLATES = Path(__file__).with_name("templates")
# A word with the space before it. In a script without spaces, it is one character.
_WORD = regex.compile(rf"\s*+(?:[^\s{UNSPACED}\u3001-\u303f.,;:!?()\"]+|\X)|\s+")
# Without a threshold, the slider starts here.
_FIRST_THRESHOLDS = {"error_probability": LIKELY_WRONG, "hter": 0.2}


def write_tags(reviewed: Iterable[Reviewed], name: str, thresholds: Mapping[str, float], path: Path) -> None:
    """The slider is for `error_probability`, unless the records lack it or only HTER has a threshold."""
    rows: list[dict[str, Any]] = [
        {
            "id": marks.short_id(segment),
            **{field: record[field] for field in ("error_probability", "hter", "checks") if field in record},  # type: ignore[literal-required]
            **{
                side: marked_text(getattr(segment, side), _marks(record, side))
                for side in ("source", "translation")
            },
        }
        for segment, record in reviewed
    ]
    finds_errors = bool(rows) and "error_probability" in rows[0]
    by = "error_probability" if finds_errors and set(thresholds) != {"hter"} else "hter"
    rows.sort(key=lambda row: (not row["checks"], -row[by]))
    data = {"rows": rows, "by": by, "thresholds": {by: _FIRST_THRESHOLDS[by], **thresholds}}
    _write("tag", name, data | {"finds_errors": finds_errors}, path)


def write_findings(rows: Sequence[dict[str, Any]], path: Path) -> None:
    rules = sorted({rule for row in rows for rule, *_ in row["findings"]})
    _write("check", f"Findings in {len(rows):,} strings", {"rows": rows, "rules": rules}, path)


def marked_text(text: str, found: Iterable[marks.Mark]) -> list[Any]:
    """Returns what `paragraph` in the pages' script takes: the direction, and then plain and marked parts."""
    parts = marks.pieces(text, found)
    return [
        _direction(text),
        *([part, round(100 * mark.probability), mark.kind] if mark else part for part, mark in parts),
    ]


def _marks(record: Tagged, side: str) -> list[marks.Mark]:
    """Without spans, every translated word is shaded by its probability."""
    return (
        marks.leading_marks(record, side)
        if "spans" in record or side == "source"
        else marks.word_marks(record)
    )


def write_rankings(sentences: Sequence[Sentence], ranked: pd.DataFrame, name: str, path: Path) -> None:
    """`ranked` is the table that `postedit rank` writes."""
    columns = [ranked[name].to_numpy() for name in ("predicted_rank", "predicted_score", "rank_reason")]
    rows = [ranking_row(s, *(column[s.rows].tolist() for column in columns)) for s in sentences]
    _write("rank", name, {"rows": rows}, path)


def ranking_row(
    sentence: Sentence, ranks: Sequence[int], scores: Sequence[float], reasons: Sequence[str] = ()
) -> dict[str, Any]:
    """Returns what `tree` in the pages' script takes."""
    first, parent = first_with_same_text(sentence).tolist(), sentence.parent.tolist()
    versions = [
        {
            "number": i + 1,
            "parent": parent[i] + 1,
            "depth": depth,
            "worker": sentence.worker[i],
            "rank": ranks[i],
            "score": scores[i],
            "duplicate": first[i] != i,
            "reason": reasons[i] if reasons else "",
            "text": changed_text(sentence.text[parent[i] if parent[i] >= 0 else i], sentence.text[i]),
        }
        for i, depth in _depth_first(sentence.parent)
    ]
    return {"id": sentence.id, "source": [_direction(sentence.source), sentence.source], "versions": versions}


def _depth_first(parent: np.ndarray) -> Iterator[tuple[int, int]]:
    waiting = [(-1, -1)]
    while waiting:
        version, depth = waiting.pop()
        if version >= 0:
            yield version, depth
        waiting += [(child, depth + 1) for child in np.flatnonzero(parent == version)[::-1].tolist()]


def changed_text(before: str, text: str) -> list[Any]:
    """Returns the direction, and then the text that was kept, with `[element, text]` for what changed."""
    return [_direction(text), *_changes(_WORD.findall(before), _WORD.findall(text))]


def _changes(old: Sequence[str], new: Sequence[str]) -> Iterator[str | list[str]]:
    old_done = done = 0
    for old_start, start, size in Levenshtein.editops(old, new).as_matching_blocks():
        changed = ("del", old[old_done:old_start]), ("ins", new[done:start])
        yield from ([element, "".join(words)] for element, words in changed if words)
        old_done, done = old_start + size, start + size
        yield "".join(new[start:done])


def _direction(text: str) -> str:
    """A browser goes by the first letter, which in right-to-left text is often that of a code or a name."""
    kinds = [] if text.isascii() else list(map(unicodedata.bidirectional, patterns.CODE.sub("", text)))
    return "rtl" if 3 * (kinds.count("R") + kinds.count("AL")) > kinds.count("L") else "ltr"


def render(template: str, scripts: Sequence[str], folders: Sequence[Path] = (), **values: Any) -> str:
    """Returns a page that holds its scripts, and can run no other. `folders` have further templates."""
    loader = jinja2.FileSystemLoader([_TEMPLATES, *folders])
    environment = jinja2.Environment(loader=loader, autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    script = "".join(loader.get_source(environment, name)[0] for name in scripts)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return environment.get_template(template).render(script=script, digest=digest, **values)


def _write(kind: str, name: str, data: dict[str, Any], path: Path) -> None:
    page = render(f"{kind}.html", ["text.js", "tree.js", "list.js", f"{kind}.js"], name=name, data=data)
    with replacing(path) as scratch:
        scratch.write_bytes(page.encode(errors="replace"))
