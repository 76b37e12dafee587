"""An expert ranks the texts of the sentences that the ranker is least sure of, and corrects earlier ranks."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import pydantic

from configs.errors import UserError
from corpora.ranking.rules import wording
from postedit.reports.texts import marked_text
from postedit.review import ranks as stored_ranks
from postedit.review import standings, store
from postedit.review.inputs import Number, Rank, context_of
from postedit.review.session import Session
from postedit.review.store import Database, Row

Skipped = Annotated[Sequence[Number], pydantic.Field(max_length=10_000)]
_RECENT = 10


class Expert:
    """An expert sees each text once, with no worker's name and no score."""

    def __init__(self, session: Session, name: str) -> None:
        self._store, self._name = session.store, name

    def sentence(self, skipped: Skipped = (), number: Number | None = None) -> dict[str, Any]:
        """Returns the next sentence to rank, or the one with that `number`."""
        with self._store.transaction() as database:
            if number is None:
                number = stored_ranks.next_sentence(database, self._name, skipped)
            return {
                "done": stored_ranks.done_by(database, self._name),
                "sentence": None if number is None else self._shown(database, number),
            }

    def rank(self, sentence: Number, ranks: dict[Number, Rank], seen: Number | None = None) -> None:
        """Saves a ranking, unless it would replace another expert's that this one has not been shown.

        Args:
            ranks: the rank of each text, by one of its versions.
            seen: the `ranking` that came with the sentence.
        """
        with self._store.transaction() as database:
            versions = store.versions(database, sentence)
            given = _for_all_copies(versions, ranks)
            latest = stored_ranks.latest(database, sentence)
            rivals = standings.candidates(versions)
            is_in_force = all(rival.rank == given.get(rival.first["id"]) for rival in rivals)
            if latest and latest["expert"] == self._name:
                if is_in_force:
                    return
            elif latest and latest["id"] != seen and not is_in_force:
                raise UserError(
                    f"Not saved: {latest['expert']} has ranked this sentence meanwhile, and differently. "
                    "Save again to replace those ranks with yours, or skip it to keep them."
                )
            stored_ranks.put_in_force(database, sentence, self._name, given)

    def ranked(self) -> list[dict[str, Any]]:
        """Returns the sentences that the expert ranked last, and who has ranked each since, if anyone."""
        with self._store.transaction() as database:
            return [
                {
                    "id": number,
                    "source": marked_text(store.sentence(database, number)["source"]),
                    "other_expert": self._other_expert(stored_ranks.latest(database, number)),
                }
                for number in stored_ranks.recent(database, self._name, _RECENT)
            ]

    def _other_expert(self, ranking: Row | None) -> str | None:
        return ranking["expert"] if ranking and ranking["expert"] != self._name else None

    def _shown(self, database: Database, number: int) -> dict[str, Any]:
        segment = store.segment_of(store.sentence(database, number))
        found = standings.by_expert(standings.candidates(store.versions(database, number)))
        # In the order of the alphabet, so that the order of arrival cannot sway the ranks.
        found.sort(key=lambda standing: wording(standing.candidate.first["text"]))
        latest, formats = stored_ranks.latest(database, number), segment.details.formats
        return context_of(segment) | {
            "id": number,
            "source": marked_text(segment.source, formats=formats),
            "ranking": latest["id"] if latest else None,
            "other_expert": self._other_expert(latest),
            "versions": [
                {
                    "id": candidate.first["id"],
                    "text": marked_text(candidate.first["text"], formats=formats),
                    "rank": place,
                }
                for candidate, place, _ in found
            ],
        }


def _for_all_copies(versions: Sequence[Row], ranks: Mapping[int, int]) -> dict[int, int]:
    """A rank holds for every copy of its text, and an empty version comes last.

    The ranks are counted from 1 without gaps, so that two rankings in the same order are equal.
    """
    wordings = {version["id"]: wording(version["text"]) for version in versions}
    if not ranks or not ranks.keys() <= wordings.keys():
        raise UserError("Not saved: a version has been taken back meanwhile. Reload the page.")
    places = {rank: place for place, rank in enumerate(sorted(set(ranks.values())), 1)}
    of_wording = {"": len(places) + 1}
    for version in sorted(ranks):
        of_wording.setdefault(wordings[version], places[ranks[version]])
    return {version: of_wording[text] for version, text in wordings.items() if text in of_wording}
