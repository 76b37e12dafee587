"""The editor invites people, gives them languages, and replaces or withdraws their links."""

from collections.abc import Sequence
from typing import Any, Literal

from configs.errors import UserError
from postedit.review import people, ranks, tasks
from postedit.review.inputs import Name
from postedit.review.session import Session
from postedit.review.store import Database, Row


class People:
    def __init__(self, session: Session, name: str) -> None:
        self._store = session.store

    def people(self) -> list[dict[str, Any]]:
        with self._store.transaction() as database:
            return [_described(database, person) for person in people.invited(database).values()]

    def languages(self) -> list[str]:
        with self._store.transaction() as database:
            return people.all_languages(database)

    def invite(self, name: Name, role: Literal["worker", "expert"], languages: Sequence[Name] = ()) -> str:
        """Returns the token of a new person's link."""
        with self._store.transaction() as database:
            if name == people.EDITOR:
                raise UserError(f"{name} is the name of your own versions. Choose another name.")
            if name in people.invited(database):
                raise UserError(
                    f"{name} is already invited. Choose another name, or press New link in that person's row."
                )
            token = people.invite(database, name, role)
            people.set_languages(database, name, languages)
            return token

    def renew(self, name: Name) -> str:
        """Returns the token of a link that ends the person's earlier one."""
        with self._store.transaction() as database:
            return people.invite(database, name, _person(database, name)["role"])

    def withdraw(self, name: Name) -> None:
        with self._store.transaction() as database:
            _person(database, name)
            people.withdraw(database, name)
            tasks.release(database, name)

    def set_languages(self, name: Name, languages: Sequence[Name]) -> None:
        with self._store.transaction() as database:
            _person(database, name)
            people.set_languages(database, name, languages)


class Guest:
    """What the page of a worker or an expert asks first."""

    def __init__(self, session: Session, name: str) -> None:
        self._store, self._name = session.store, name

    def drafts_key(self) -> str:
        with self._store.transaction() as database:
            return _person(database, self._name)["drafts_key"]


def _person(database: Database, name: str) -> Row:
    if not (person := people.invited(database).get(name)):
        raise UserError(f"Nobody named {name} is invited. Reload the page.")
    return person


def _described(database: Database, person: Row) -> dict[str, Any]:
    name = person["name"]
    done_by = tasks.done_by if person["role"] == "worker" else ranks.done_by
    return {
        "name": name,
        "role": person["role"],
        "has_link": bool(person["has_link"]),
        "languages": people.languages_of(database, name),
        "done": done_by(database, name),
    }
