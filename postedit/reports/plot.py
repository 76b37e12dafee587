"""Plots the trade between segments shipped unedited and errors let through."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from corpora.files import replacing


def write_trade_off(
    names: Sequence[str], curves: Sequence[dict[str, np.ndarray]], risk: float | None, path: Path
) -> None:
    figure = Figure(figsize=(10, 4), layout="constrained")
    left, right = figure.subplots(1, 2)
    lines = []
    for curve, style in zip(curves, ("-", "--", "-.", ":"), strict=False):
        lines += left.plot(curve["shipped"], curve["risk"], style)
        left.fill_between(
            curve["shipped"], curve["risk"], curve["risk_high"], color=lines[-1].get_color(), alpha=0.15
        )
        right.plot(curve["shipped"], curve["let_through"], style)
    lines += right.plot([0, 1], [0, 1], ":", color="grey")
    if risk is not None:
        left.axhline(risk, color="black", linewidth=1)
        left.annotate(f"your risk: {risk:.1%}", (0.99, risk), ha="right", va="bottom")
    for text in right.legend(lines, [*names, "shipping at random"]).get_texts():
        text.set_parse_math(False)
    left.set_title("Shipped segments that were flawed, and the 95% bound")
    right.set_title("Flawed segments that were let through")
    for axes in (left, right):
        axes.set(xlabel="segments shipped unedited", xlim=(0, 1), ylim=(0, 1))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(alpha=0.3)
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=120)
