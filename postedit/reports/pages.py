"""The review pages. Each is one file with its data as JSON, which its script shows only ever as text."""

import base64
import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from configs.limits import LIKELY_WRONG
from corpora.files import replacing
from corpora.ranking.ancestry import depth_first
from corpora.ranking.rules import first_with_same_text
from corpora.ranking.trails import Sentence
from corpora.segments import Reviewed, Segment, Tagged
from postedit.reports import marks
from postedit.reports.texts import changed_text, marked_text

_TEMPLATES = Path(__file__).with_name("templates")
_IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)
# Without a threshold, the slider starts here.
_FIRST_THRESHOLDS = {"error_probability": LIKELY_WRONG, "hter": 0.2}


def write_tags(reviewed: Iterable[Reviewed], name: str, thresholds: Mapping[str, float], path: Path) -> None:
    """The slider is for `error_probability`, unless the records lack it or only HTER has a threshold."""
    rows = [_tag_row(segment, record) for segment, record in reviewed]
    finds_errors = bool(rows) and "error_probability" in rows[0]
    by = "error_probability" if finds_errors and set(thresholds) != {"hter"} else "hter"
    rows.sort(key=lambda row: (not row["checks"], -row[by]))
    data = {"rows": rows, "by": by, "thresholds": {by: _FIRST_THRESHOLDS[by], **thresholds}}
    _write("tag", name, data | {"finds_errors": finds_errors}, path)


def _tag_row(segment: Segment, record: Tagged) -> dict[str, Any]:
    formats = segment.details.formats
    row = {
        "id": marks.short_id(segment),
        "hter": record["hter"],
        "checks": record["checks"],
        "source": marked_text(segment.source, _marks(record, "source"), formats),
        "translation": marked_text(segment.translation, _marks(record, "translation"), formats),
    }
    if "error_probability" in record:
        row["error_probability"] = record["error_probability"]
    return row


def write_findings(rows: Sequence[dict[str, Any]], path: Path) -> None:
    rules = sorted({finding["rule"] for row in rows for finding in row["findings"]})
    _write("check", f"Findings in {len(rows):,} strings", {"rows": rows, "rules": rules}, path)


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
        for i, depth in depth_first(sentence.parent)
    ]
    return {"id": sentence.id, "source": marked_text(sentence.source), "versions": versions}


def render(stem: Path, **values: Any) -> str:
    """Returns the page of the templates `stem`.html and `stem`.js. It can run no other script."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([_TEMPLATES, stem.parent]), autoescape=True
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    script = '"use strict";\n' + _joined(stem.with_suffix(".js"), set())
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return environment.get_template(f"{stem.name}.html").render(script=script, digest=digest, **values)


def _joined(module: Path, done: set[Path]) -> str:
    """Returns a JavaScript module behind those that it imports. They all come to share one scope."""
    if module in done:
        return ""
    done.add(module)
    code = module.read_text(encoding="utf-8")
    imported = [_joined((module.parent / name).resolve(), done) for name in _IMPORT.findall(code)]
    return "".join(imported) + _EXPORT.sub("", _IMPORT.sub("", code))


def _write(kind: str, name: str, data: dict[str, Any], path: Path) -> None:
    page = render(_TEMPLATES / kind, name=name, data=data)
    with replacing(path) as scratch:
        scratch.write_bytes(page.encode(errors="replace"))
