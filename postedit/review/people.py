"""Who may come in, and for which languages. A link holds a token, of which the store keeps only the hash."""

import hashlib
import secrets
from collections.abc import Collection
from typing import Literal, NamedTuple

from configs.errors import UserError
from postedit.review.store import Database, Row

Role = Literal["editor", "expert", "worker"]
EDITOR = "editor"
# A condition for queries: the person `:name` works in the language of the sentence `s`.
SPEAKS = """(
    NOT EXISTS (SELECT 1 FROM languages WHERE person = :name)
    OR s.language IN (SELECT language FROM languages WHERE person = :name)
)"""


class Person(NamedTuple):
    name: str
    role: Role


def invite(database: Database, name: str, role: Role) -> str:
    """Returns a new token, which takes the place of any that the person had."""
    token = secrets.token_urlsafe(24)
    query = """
        INSERT INTO people (name, role, token_sha256, drafts_key) VALUES (?, ?, ?, ?)
        ON CONFLICT (name) DO UPDATE SET token_sha256 = excluded.token_sha256"""
    database.execute(query, [name, role, hashed(token), secrets.token_hex(8)])
    return token


def withdraw(database: Database, name: str) -> None:
    database.execute("UPDATE people SET token_sha256 = NULL WHERE name = ?", [name])


def holder(database: Database, token: str) -> Person | None:
    query = "SELECT name, role FROM people WHERE token_sha256 = ?"
    row = database.execute(query, [hashed(token)]).fetchone()
    return Person(row["name"], row["role"]) if row else None


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def invited(database: Database) -> dict[str, Row]:
    """Returns the workers and the experts by name, those whose link is withdrawn too."""
    query = """
        SELECT name, role, drafts_key, token_sha256 IS NOT NULL AS has_link
        FROM people WHERE role != 'editor' ORDER BY name"""
    return {row["name"]: row for row in database.execute(query)}


def all_languages(database: Database) -> list[str]:
    query = "SELECT DISTINCT language FROM sentences WHERE language != '' ORDER BY language"
    return [row["language"] for row in database.execute(query)]


def languages_of(database: Database, name: str) -> list[str]:
    query = "SELECT language FROM languages WHERE person = ? ORDER BY language"
    return [row["language"] for row in database.execute(query, [name])]


def set_languages(database: Database, name: str, languages: Collection[str]) -> None:
    """With no language, the person gets them all."""
    known = all_languages(database)
    if unknown := sorted(set(languages) - set(known)):
        choices = ", ".join(known) or "none: the files name no language"
        raise UserError(f"No string is in the language {unknown[0]}. The choices are {choices}.")
    database.execute("DELETE FROM languages WHERE person = ?", [name])
    rows = [(name, language) for language in set(languages)]
    database.executemany("INSERT INTO languages (person, language) VALUES (?, ?)", rows)
