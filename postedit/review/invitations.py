"""The editor invites people, and withdraws their links."""

from typing import Any, Literal

from postedit.review import people
from postedit.review.inputs import Name
from postedit.review.session import Session


class People:
    def __init__(self, session: Session, name: str) -> None:
        self._session = session

    def people(self) -> list[dict[str, Any]]:
        query = """
            SELECT name, role, token_sha256 IS NOT NULL AS has_link,
                (SELECT count(*) FROM tasks WHERE worker = name AND state = 'done') AS done
            FROM people WHERE role != 'editor' ORDER BY name"""
        with self._session.store.transaction() as database:
            return list(map(dict, database.execute(query)))

    def invite(self, name: Name, role: Literal["worker", "expert"]) -> str:
        with self._session.store.transaction() as database:
            return people.invite(database, name, role)

    def withdraw(self, name: Name) -> None:
        with self._session.store.transaction() as database:
            people.withdraw(database, name)
