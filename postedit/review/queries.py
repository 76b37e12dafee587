"""The questions that the editor's side asks about the strings. Nothing here changes them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from postedit.review.inputs import PAGE
from postedit.review.store import Database, Row

_WITH_TEXTS = """
    SELECT s.*, held.text AS translation FROM sentences s JOIN versions held ON held.id = s.current"""


class Filters(NamedTuple):
    """An empty one lets every string through."""

    state: str
    file: str = ""
    language: str = ""
    rule: str = ""


def counts(database: Database) -> dict[str, int]:
    found = dict(
        map(tuple, database.execute("SELECT state, count(*) FROM sentences WHERE listed GROUP BY state"))
    )
    query = "SELECT count(*) FROM sentences WHERE decision = 'edit' AND state = 'conflict'"
    return found | {"conflict": database.execute(query).fetchone()[0]}


def count_unscored(database: Database) -> int:
    return database.execute("SELECT count(*) FROM sentences WHERE listed AND NOT is_scored").fetchone()[0]


def listed_values(database: Database, column: Literal["file", "language"]) -> list[str]:
    query = f"SELECT DISTINCT {column} FROM sentences WHERE listed AND {column} != '' ORDER BY 1"
    return [value for (value,) in database.execute(query)]


def all_files(database: Database) -> set[str]:
    return {file for (file,) in database.execute("SELECT DISTINCT file FROM sentences")}


def page(database: Database, filters: Filters, after: tuple[float, int] | None) -> list[Row]:
    """Returns the `id` and the `priority` of the next strings."""
    # A conflict is shown also when its string is gone.
    in_sight = "decision = 'edit'" if filters.state == "conflict" else "listed"
    has_rule = "? IN (SELECT json_extract(value, '$.rule') FROM json_each(findings))"
    conditions = {
        "state = ?": filters.state,
        "file = ?": filters.file,
        "language = ?": filters.language,
        f"findings != '[]' AND {has_rule}": filters.rule,
    }
    chosen = {condition: value for condition, value in conditions.items() if value}
    query = f"SELECT id, priority FROM sentences WHERE {in_sight} AND {' AND '.join(chosen)}"
    priority, number = after or (float("inf"), 0)
    # An index can seek to either of these, but not to both at once.
    tied = database.execute(
        f"{query} AND priority = ? AND id > ? ORDER BY id LIMIT {PAGE}", [*chosen.values(), priority, number]
    ).fetchall()
    lower = database.execute(
        f"{query} AND priority < ? ORDER BY priority DESC, id LIMIT {PAGE}", [*chosen.values(), priority]
    ).fetchall()
    return (tied + lower)[:PAGE]


def unscored(database: Database, most: int) -> list[Row]:
    query = f"{_WITH_TEXTS} WHERE listed AND NOT is_scored ORDER BY priority DESC, s.id LIMIT ?"
    return database.execute(query, [most]).fetchall()


def with_faults(database: Database) -> list[Row]:
    """Returns the `id` and the `unit` of each string that the baseline may have an entry for."""
    query = """
        SELECT id, unit FROM sentences
        WHERE listed
            AND (faults != '[]' OR project_faults != '[]' OR json_array_length(verdict, '$.faults'))"""
    return database.execute(query).fetchall()


def project_faults(database: Database, numbers: Sequence[int]) -> dict[int, str]:
    query = f"SELECT id, project_faults FROM sentences WHERE id IN ({', '.join('?' * len(numbers))})"
    return dict(map(tuple, database.execute(query, numbers)))


def of_file(database: Database, file: str) -> list[Row]:
    """Returns the strings that a file has ever held, each with the number of its `first_version`."""
    query = f"""
        SELECT *, (SELECT min(id) FROM versions WHERE sentence = found.id) AS first_version
        FROM ({_WITH_TEXTS} WHERE file = ?) AS found"""
    return database.execute(query, [file]).fetchall()


def namesakes(database: Database, row: Row) -> list[Row]:
    """Returns the listed strings of any file with the id, the source and the language of `row`."""
    query = """
        SELECT * FROM sentences
        WHERE file IN (SELECT DISTINCT file FROM sentences WHERE listed AND language = :language)
            AND unit = :unit AND source = :source AND language = :language AND listed"""
    return database.execute(query, dict(row)).fetchall()


def edits(database: Database) -> list[Row]:
    """Returns the strings with an edit that is not written: its `text`, and its `home` sentence."""
    query = """
        SELECT s.*, held.text AS translation, edit.text, edit.sentence AS home FROM sentences s
        JOIN versions held ON held.id = s.current JOIN versions edit ON edit.id = s.accepted
        WHERE decision = 'edit' ORDER BY file, s.id"""
    return database.execute(query).fetchall()
