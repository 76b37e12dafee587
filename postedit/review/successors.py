"""Finds what took the place of a file or a string that is gone."""

import collections
import functools
from collections.abc import Callable, Collection, Mapping, Sequence

from rapidfuzz import fuzz, process

from corpora.segments import Segment
from postedit.review import queries
from postedit.review.store import Row, Store
from postedit.review.strings import Strings

# In percent. Below it, two sources are taken for different strings.
_SIMILAR = 75


def renamed_files(gone: Mapping[str, Sequence[Row]], new: Mapping[str, Sequence[Segment]]) -> dict[str, str]:
    """Pairs a file that is gone with a new one that has most of its strings, if neither has another match."""
    holders = collections.defaultdict(set)
    for name, segments in new.items():
        for segment in segments:
            holders[segment.details.language, segment.id, segment.source, segment.translation].add(name)
    matches = {}
    for name, rows in gone.items():
        # A string that the file lost earlier may still have a row.
        last_held = {row["unit"]: row for row in rows}.values()
        shared = collections.Counter(
            holder
            for row in last_held
            for holder in holders.get((row["language"], row["unit"], row["source"], row["translation"]), ())
        )
        matches[name] = [holder for holder, count in shared.items() if 2 * count > len(new[holder])]
    claims = collections.Counter(holder for found in matches.values() for holder in found)
    return {name: found[0] for name, found in matches.items() if len(found) == 1 and claims[found[0]] == 1}


def hand_over(strings: Strings, home: Store, stranded: Sequence[Row]) -> None:
    """Moves each edit whose string is gone back to its own string, or to one that took its place."""
    neighbours = functools.cache(functools.partial(queries.of_file, strings.database))
    for row in stranded:
        if strings[row["home"]]["listed"]:
            found = [strings[row["home"]]]
        elif home.file(row["file"]).exists():
            found = _successors(row, neighbours(row["file"]))
        else:
            found = queries.namesakes(strings.database, row)
        if len(found) == 1:
            successor = strings[found[0]["id"]]
            if successor["state"] == "open" or not successor["decision"]:
                strings.hand_over(row["id"], successor["id"])


def _successors(gone: Row, neighbours: Collection[Row]) -> list[Row]:
    """Guesses which string of the same file to show an edit beside. Only the editor can confirm that.

    A PO file's ids hold the source, so there a changed source makes a string with a new id.
    """
    listed = [row for row in neighbours if row["listed"]]
    new = [row for row in listed if row["first_version"] > gone["basis"]]

    def same(rows: Sequence[Row], *columns: str) -> list[Row]:
        return [row for row in rows if all(gone[name] and row[name] == gone[name] for name in columns)]

    def similar() -> list[Row]:
        sources = [row["source"] for row in new]
        found = process.extractOne(gone["source"], sources, scorer=fuzz.ratio, score_cutoff=_SIMILAR)
        return [new[found[2]]] if found else []

    searches: tuple[Callable[[], list[Row]], ...] = (
        lambda: same(new, "source", "translation"),
        lambda: same(listed, "unit"),
        lambda: same(new, "translation"),
        similar,
    )
    for search in searches:
        if len(found := search()) == 1:
            return found
    return []
