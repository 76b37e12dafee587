"""Who may come in. A link holds a token, of which the store keeps only the hash."""

import hashlib
import secrets
from typing import Literal, NamedTuple

from configs.errors import UserError
from postedit.review.store import Database

Role = Literal["editor", "expert", "worker"]
EDITOR = "editor"


class Person(NamedTuple):
    name: str
    role: Role


def invite(database: Database, name: str, role: Role) -> str:
    """Returns a new token, which takes the place of any that the person had."""
    known = database.execute("SELECT role FROM people WHERE name = ?", [name]).fetchone()
    if known and known["role"] != role:
        raise UserError(f"{name} already has the role of {known['role']}. Choose another name.")
    token = secrets.token_urlsafe(24)
    database.execute("INSERT OR REPLACE INTO people VALUES (?, ?, ?)", [name, role, _hashed(token)])
    return token


def withdraw(database: Database, name: str) -> None:
    database.execute("UPDATE people SET token_sha256 = NULL WHERE name = ? AND role != 'editor'", [name])


def holder(database: Database, token: str) -> Person | None:
    row = database.execute(
        "SELECT name, role FROM people WHERE token_sha256 = ?", [_hashed(token)]
    ).fetchone()
    return Person(*row) if row else None


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
