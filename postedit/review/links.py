"""The editor's links. Each start prints a new one, since the store keeps only hashes; earlier ones hold."""

from postedit.review import people
from postedit.review.store import Database

_EDITOR = people.Person(people.EDITOR, "editor")


def new_token(database: Database, ends_earlier: bool) -> str:
    query = """
        INSERT OR IGNORE INTO earlier_links
        SELECT token_sha256 FROM people WHERE name = ? AND token_sha256 IS NOT NULL"""
    database.execute(query, [_EDITOR.name])
    if ends_earlier:
        database.execute("DELETE FROM earlier_links")
    return people.invite(database, _EDITOR.name, _EDITOR.role)


def holder(database: Database, token: str) -> people.Person | None:
    query = "SELECT 1 FROM earlier_links WHERE token_sha256 = ?"
    is_earlier = database.execute(query, [people.hashed(token)]).fetchone()
    return _EDITOR if is_earlier else people.holder(database, token)


def drafts_key(database: Database) -> str:
    """Returns the name under which a browser keeps the editor's drafts for this store."""
    return database.execute("SELECT drafts_key FROM people WHERE name = ?", [_EDITOR.name]).fetchone()[0]
