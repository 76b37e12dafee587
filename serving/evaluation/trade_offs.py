"""What a threshold on each of a tagger's scores would ship of a labelled sample."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from corpora.segments import Segment, Tagged
from corpora.tagging import routing

# A score, to its key in the report of `postedit evaluate`.
KEYS = {"error_probability": "error_routing", "hter": "routing"}


class TradeOff(NamedTuple):
    by: str
    # A segment is flawed if its real HTER is above this or, where this is None, if it was rated wrong.
    acceptable_hter: float | None
    curve: routing.Curve

    @property
    def key(self) -> str:
        return KEYS[self.by]

    def summary(self, risk: float | None) -> dict[str, Any]:
        return {"by": self.by, "acceptable_hter": self.acceptable_hter, **routing.summary(self.curve, risk)}


def of(records: Sequence[Tagged], segments: Sequence[Segment], acceptable_hter: float) -> Iterator[TradeOff]:
    """Each score is judged by its own kind of label where the sample has that, and else by the other."""
    rated = {i: s.wrong >= 0.5 for i, s in enumerate(segments) if s.wrong is not None}
    edited = {i: s.hter > acceptable_hter for i, s in enumerate(segments) if s.hter is not None}
    for by, flawed in (("error_probability", rated or edited), ("hter", edited or rated)):
        if by in records[0] and flawed:
            curve = routing.trade_off([records[i] for i in flawed], list(flawed.values()), by)
            yield TradeOff(by, acceptable_hter if flawed is edited else None, curve)
