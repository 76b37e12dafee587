"""Creates a store's tables, or upgrades those of an earlier format version."""

import sqlite3
from pathlib import Path

from corpora.tables import review_store

# Each has a file of tables, one of views, and one for each upgrade.
_PARTS = ("strings", "crowd")


def prepare(database: sqlite3.Connection, path: Path) -> None:
    """It all happens in one transaction, so an upgrade that is cut short leaves the store as it was."""
    if database.execute("PRAGMA schema_version").fetchone()[0]:
        version = review_store.check_format(database, path)
        if version == review_store.FORMAT_VERSION:
            return
        views = database.execute("SELECT name FROM sqlite_schema WHERE type = 'view'").fetchall()
        steps = [f"DROP VIEW {name};" for (name,) in views]
        for later in range(version + 1, review_store.FORMAT_VERSION + 1):
            steps += _scripts(f"_upgrade_{later}")
    else:
        steps = [f"PRAGMA application_id = {review_store.APPLICATION};", *_scripts("")]
    steps += [*_scripts("_views"), f"PRAGMA user_version = {review_store.FORMAT_VERSION};"]
    with database:
        database.executescript("\n".join(["BEGIN;", *steps, "COMMIT;"]))


def _scripts(ending: str) -> list[str]:
    return [Path(__file__).with_name(f"{part}{ending}.sql").read_text(encoding="utf-8") for part in _PARTS]
