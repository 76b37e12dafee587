"""What a terminal shows. Users' text is never read as markup, and its control codes are never sent."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from corpora.ranking.trails import Sentence
from corpora.segments import Reviewed
from corpora.tables.table import canonical
from corpora.tagging.routing import FLAGS
from postedit.reports import marks
from serving.evaluation import trade_offs

_MARKS = {"major": ("[[{}]]", "bold red"), "minor": ("[{}]", "yellow"), "bad": ("[{}]", "bold red")}
METRIC_NAMES = {
    "auc": "wrong or right, AUC",
    "caught": "caught at 5% false alarms",
    "span_f1": "spans, F1",
    "score_spearman": "human score, Spearman",
    "f1_bad": "F1-BAD",
    "f1_ok": "F1-OK",
    "f1_mult": "F1-MULT",
    "mcc": "MCC",
    "calibration_error": "calibration",
    "hter_pearson": "HTER, Pearson",
    "hter_spearman": "HTER, Spearman",
    "gap_f1_bad": "gaps, F1-BAD",
    "gap_mcc": "gaps, MCC",
    "source_f1_bad": "source, F1-BAD",
    "source_mcc": "source, MCC",
    "accuracy": "pairwise accuracy",
    "spearman": "Spearman",
}


def heading(text: str) -> None:
    Console().print(Text("\n") + _plain(text, "bold"), soft_wrap=True)


def show_tags(reviewed: Iterable[Reviewed]) -> None:
    """Marks are in brackets as well as in colour: [[major]], [minor or BAD], and [+] for a BAD gap."""
    console = Console(soft_wrap=True)
    for segment, record in reviewed:
        head = [_plain(marks.short_id(segment), "dim")]
        if marks.is_likely_wrong(record):
            head.append(_plain(f"likely wrong {record['error_probability']:.2f}", "bold red"))
        elif "error_probability" in record:
            head.append(
                _plain(f"ok {record['error_probability']:.2f}", "dim" if record["checks"] else "green")
            )
        head += [_plain(text, "dim") for text in (f"HTER {record['hter']:.2f}", record.get("route", ""))]
        console.print(Text("  ").join(filter(None, head)))
        for side, style in (("source", "dim"), ("translation", "")):
            console.print(
                Text("  ") + marked(getattr(segment, side), marks.leading_marks(record, side), style)
            )
        if record["checks"]:
            console.print(_plain(f"  ! {', '.join(record['checks'])}", "red"))


def marked(text: str, found: Iterable[marks.Mark], style: str = "") -> Text:
    parts = []
    for part, mark in marks.pieces(text, found):
        frame, own = _MARKS[mark.kind] if mark else ("{}", style)
        parts.append(_plain(frame.format(part or "+"), own))
    return Text().join(parts)


def show_rankings(sentences: Iterable[Sentence], ranked: pd.DataFrame) -> None:
    console = Console(soft_wrap=True)
    for sentence in sentences:
        console.print(_plain(f"{sentence.id}  {sentence.source}", "dim"))
        rank, score, duplicate, reason = (
            ranked[name].to_numpy()[sentence.rows]
            for name in ("predicted_rank", "predicted_score", "duplicate", "rank_reason")
        )
        for i in np.argsort(rank):
            notes = ", ".join(
                filter(None, [sentence.worker[i], "duplicate" if duplicate[i] else "", reason[i]])
            )
            line = _plain(
                f"{rank[i]:>3}. {score[i]:+.2f}  {sentence.text[i]}", "green" if rank[i] == 1 else ""
            )
            console.print(line + _plain(f"  ({notes})" if notes else "", "dim"))


def show_frame(frame: pd.DataFrame, columns: Sequence[str]) -> None:
    """`columns` are canonical names."""
    _show_table(columns, frame.rename(columns=canonical)[list(columns)].itertuples(index=False))


def show_report(report: Mapping[str, Any]) -> None:
    compared = report.get("difference", {})
    rows = []
    for key in dict.fromkeys(key for model in report["models"] for key in model["scores"]):
        name = METRIC_NAMES.get(key, key)
        scores = [model["scores"].get(key) for model in report["models"]]
        change = [_with_interval(compared[key]), f"{compared[key]['p']:.3f}"] if key in compared else []
        if any(scores):
            rows.append([name, *(_with_interval(score) if score else "" for score in scores), *change])
    heading(f"{report['data']}: " + ", ".join(f"{count:,} {unit}" for unit, count in report["size"].items()))
    _show_table(
        ["", *(model["model"] for model in report["models"]), *(["second − first", "p"] if compared else [])],
        rows,
    )
    for model in report["models"]:
        for routing in routings(model):
            _show_routing(model["model"], routing)


def routings(model: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    return [model[key] for key in trade_offs.KEYS.values() if key in model]


def _show_routing(model: str, routing: Mapping[str, Any]) -> None:
    most = routing["acceptable_hter"]
    flawed = "it was rated wrong" if most is None else f"its real HTER is above {most:g}"
    heading(f"{model}, by {routing['by']}: a segment is flawed if {flawed}")
    shares = ("shipped", "risk", "risk_high", "let_through")
    _show_table(
        ["threshold", "shipped", "flawed, of those", "at most (95%)", "of all flawed"],
        ([f"{row['threshold']:.3f}", *(f"{row[name]:.1%}" for name in shares)] for row in routing["table"]),
    )


def advice(routing: Mapping[str, Any]) -> str:
    """Says in a sentence which threshold keeps to the risk that was named."""
    start, flag = f"For a risk of {routing['risk']:.1%},", FLAGS[routing["by"]]
    if row := routing["safe"]:
        return f"{start} use {flag} {row['threshold']}. It ships {row['shipped']:.1%} of this sample."
    if row := routing["on_sample"]:
        return (
            f"{start} no threshold is sure. {flag} {row['threshold']} keeps to it on this sample and "
            f"ships {row['shipped']:.1%}, but that is too few to rely on. Post-edit a larger sample."
        )
    return f"{start} no {flag} will do. Raise --risk or --acceptable_hter, or train on your post-edits."


def _with_interval(score: Mapping[str, float]) -> str:
    return f"{score['value']:.3f} [{score['low']:.3f}, {score['high']:.3f}]".replace("0.", ".")


def _show_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    table = Table(box=box.SIMPLE, show_edge=False, padding=0)
    for name in header:
        table.add_column(_plain(name), overflow="fold")
    for row in rows:
        table.add_row(*(_plain(str(cell)) for cell in row))
    Console().print(table)


def _plain(text: str, style: str = "") -> Text:
    return Text.assemble((re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text), style))
