"""The editor's steps, to undo and to redo. A step holds what would take it back, or bring it back."""

import json
from collections.abc import Sequence

from configs.errors import UserError
from postedit.review.accepting import Fault
from postedit.review.store import Database, Row
from postedit.review.strings import Decision, Strings, decision_of


def take(
    strings: Strings,
    row: Row,
    decision: Decision,
    accept: Sequence[Fault] = (),
    withdraw: Sequence[Fault] = (),
) -> None:
    """Makes a decision, with its changes to the baseline."""
    strings.database.execute("DELETE FROM steps WHERE is_undone")
    way_back = _make(strings, row, decision, accept, withdraw)
    query = "INSERT INTO steps (sentence, decision, to_accept, to_withdraw) VALUES (?, ?, ?, ?)"
    strings.database.execute(query, [row["id"], *way_back])


def turn(strings: Strings, number: int, is_undone: bool) -> int:
    """Undoes or redoes a step, unless that is done already. Returns its sentence."""
    database = strings.database
    step = database.execute("SELECT * FROM steps WHERE id = ?", [number]).fetchone()
    if step and step["is_undone"] == is_undone:
        return step["sentence"]
    if number != next_steps(database)["undo" if is_undone else "redo"]:
        raise UserError("Nothing was changed: another tab or a file has moved on since. Look, and try again.")
    decision = Decision(**json.loads(step["decision"]))
    accept, withdraw = json.loads(step["to_accept"]), json.loads(step["to_withdraw"])
    way_back = _make(strings, strings[step["sentence"]], decision, accept, withdraw)
    query = "UPDATE steps SET decision = ?, to_accept = ?, to_withdraw = ?, is_undone = ? WHERE id = ?"
    database.execute(query, [*way_back, is_undone, number])
    return step["sentence"]


def next_steps(database: Database) -> dict[str, int | None]:
    query = """
        SELECT (SELECT max(id) FROM steps WHERE NOT is_undone) AS undo,
            (SELECT min(id) FROM steps WHERE is_undone) AS redo"""
    return dict(database.execute(query).fetchone())


def _make(
    strings: Strings, row: Row, decision: Decision, accept: Sequence[Fault], withdraw: Sequence[Fault]
) -> list[str]:
    """Returns the columns of the step that reverses it. That touches only the entries which this changed."""
    known = strings.baseline.accepted(row, accept)
    added = [fault for fault in accept if fault not in known]
    removed = strings.baseline.accepted(row, withdraw)
    strings.baseline.change(row, accept, withdraw)
    strings.decide(row["id"], decision)
    return [json.dumps(decision_of(row)._asdict()), json.dumps(removed), json.dumps(added)]
