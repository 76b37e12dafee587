"""The editor's side of the web app inside the test's process. Nothing runs in the background."""

import json

import pydantic
from absl import flags

from postedit.checking import settings
from postedit.review import editor_routes, links, location
from postedit.review.session import Session
from postedit.review.store import Store
from tests.postedit.review.crowds import plain

_ACTIONS = {one.name: (one.desk, pydantic.validate_call(one.method)) for one in editor_routes.ACTIONS}
STATES = ("open", "edited", "conflict", "written", "correct")


class Desk:
    """It works in the working folder. A refusal is raised as a UserError."""

    def __init__(self):
        self.session, self.words = None, ["."]

    def start(self, *words):
        self.stop()
        self.words = words or self.words
        values = flags.FlagValues()
        settings.define(values)
        paths = values(["review", "--model=none", "--skip_check=spelling", *map(str, self.words)])[1:]
        project, store = settings.project(values, paths), Store(location.default())
        # No power is cut here, and waiting for the disk would take most of the time.
        store._database.execute("PRAGMA synchronous = OFF")
        with store.transaction() as database:
            links.new_token(database, ends_earlier=False)
        self.session = Session(store, project, "none", lambda: settings.project(values, paths).files)
        return self.follow()

    def stop(self):
        if self.session:
            self.session.store.close()
        self.session = None

    def follow(self):
        self.session.files.follow()
        while self.session.files.compare():
            pass
        return self

    def ask(self, action, **values):
        desk, method = _ACTIONS[action]
        return json.loads(json.dumps(method(desk(self.session, "editor"), **values)))

    def rows(self, *states):
        found = (row for state in states or STATES for row in self.ask("queue", state=state)["rows"])
        return list({row["id"]: row for row in found}.values())

    def row(self, source, place=""):
        [found] = [
            row for row in self.rows() if plain(row["source"]) == source and row["place"].startswith(place)
        ]
        return found

    def save(self, row, text):
        return self.ask("save", **saving(row, text))["row"]

    def confirm(self, row):
        return self.ask("confirm", **confirming(row))["row"]

    def drop(self, row):
        return self.ask("drop", sentence=row["id"], revision=row["revision"])["row"]

    def turn(self, direction):
        return self.ask(direction, step=self.ask("status")["steps"][direction])["row"]

    def write(self, changes=None):
        return self.ask("write", digests=digests(changes or self.ask("changes")))


def _naming(row):
    return {"sentence": row["id"], "revision": row["revision"], "basis": row["basis"]}


def saving(row, text):
    parent = row["edit"]["id"] if row["edit"] else row["basis"]
    return _naming(row) | {"text": text, "parent": parent, "seconds": 3}


def confirming(row):
    return _naming(row) | {"findings": row["findings"]}


def digests(changes):
    return {file["file"]: file["digest"] for file in changes["files"]}


def edit_of(row):
    return plain(row["edit"]["text"]) if row["edit"] else None
