"""Where each text of a sentence stands, and on whose word. No text is the best unless someone judged it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from corpora.ranking.rules import wording
from postedit.review import ranker, store
from postedit.review.store import Database, Row


class Candidate(NamedTuple):
    """The versions that read the same, the earliest first. The text is that one's author's."""

    copies: Sequence[Row]

    @property
    def first(self) -> Row:
        return self.copies[0]

    @property
    def rank(self) -> float | None:
        """The expert's, which holds for later copies too."""
        return next((copy["rank"] for copy in self.copies if copy["rank"] is not None), None)

    @property
    def predicted_rank(self) -> int:
        return min(copy["predicted_rank"] for copy in self.copies)


class Standing(NamedTuple):
    candidate: Candidate
    # From 1. Texts that the expert finds equal share a place.
    place: int | None = None
    # A "guess" comes from a ranker that does not read the source.
    by: Literal["expert", "ranker", "guess"] | None = None

    @property
    def is_best(self) -> bool:
        return self.place == 1 and self.by != "guess"


def candidates(versions: Sequence[Row]) -> list[Candidate]:
    """An empty version is no candidate."""
    copies: dict[str, list[Row]] = {}
    for version in versions:
        if text := wording(version["text"]):
            copies.setdefault(text, []).append(version)
    return [Candidate(same) for same in copies.values()]


def by_expert(rivals: Sequence[Candidate]) -> list[Standing]:
    ranks = sorted({rival.rank for rival in rivals if rival.rank is not None})
    places = {rank: place for place, rank in enumerate(ranks, 1)}
    return [
        Standing(rival) if rival.rank is None else Standing(rival, places[rival.rank], "expert")
        for rival in rivals
    ]


def standings(versions: Sequence[Row], reads_source: bool) -> list[Standing]:
    """`reads_source` tells of the ranker that made the versions' predictions, if they have any."""
    rivals = candidates(versions)
    if len(rivals) < 2:
        return [Standing(rival) for rival in rivals]
    judged = [rival for rival in rivals if rival.rank is not None]
    is_predicted = all(version["predicted_rank"] is not None for version in versions)
    if len(judged) == len(rivals) or not is_predicted or (judged and not reads_source):
        return by_expert(rivals)
    return _by_ranker(rivals, reads_source)


def _by_ranker(rivals: Sequence[Candidate], reads_source: bool) -> list[Standing]:
    """The ranker fits new texts in among the judged ones, whose order and ties stay the expert's."""
    in_order = sorted(rivals, key=lambda rival: rival.predicted_rank)
    # Its answer may be older than the expert's last correction.
    judged = iter(sorted(rival.rank for rival in rivals if rival.rank is not None))
    place_of_rank: dict[float, int] = {}
    place_of_new: dict[int, int] = {}
    for rival in in_order:
        next_place = len(place_of_rank) + len(place_of_new) + 1
        if rival.rank is None:
            place_of_new[rival.first["id"]] = next_place
        else:
            place_of_rank.setdefault(next(judged), next_place)
    return [
        Standing(
            rival,
            place_of_new[rival.first["id"]] if rival.rank is None else place_of_rank[rival.rank],
            "ranker" if reads_source else "guess",
        )
        for rival in rivals
    ]


def best_versions(database: Database, sentence: int) -> set[int]:
    """Returns the versions that have a sentence's best text, or one of those that tie for it."""
    found = standings(store.versions(database, sentence), ranker.reads_source(database))
    return {copy["id"] for standing in found if standing.is_best for copy in standing.candidate.copies}
