"""The web app inside the test's process, with a clock that the test moves."""

import contextlib
import sqlite3
import types

from absl import flags
from starlette.testclient import TestClient

from postedit.checking import settings
from postedit.review import people, ranker, tasks
from postedit.review.app import application
from postedit.review.session import Session
from postedit.review.store import Store


def write_po(path, entries, charset="UTF-8"):
    """The file's name is its language."""
    header = f'msgid ""\nmsgstr "Content-Type: text/plain; charset={charset}\\nLanguage: {path.stem}\\n"\n'
    body = "".join(f'\nmsgid "{source}"\nmsgstr "{text}"\n' for source, text in entries)
    path.write_bytes((header + body).encode(charset))
    return path


def plain(text):
    """Returns the characters of a text that a page is sent."""
    found = []
    for part in text["parts"]:
        if isinstance(part, str):
            found.append(part)
        elif part.get("change") != "del":
            found.append(part.get("code") or plain(part))
    return "".join(found)


class Crowd:
    """People are named by their names. Nothing runs in the background: `rank_all` runs the ranker."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.now, self.tokens = folder, 1_000_000.0, {}
        self.store_path = folder / "postedit-review.sqlite"
        self._running = contextlib.ExitStack()
        monkeypatch.chdir(folder)
        monkeypatch.setattr(tasks, "time", types.SimpleNamespace(time=lambda: self.now))

    def start(self, *paths, ranker_name="none"):
        self.stop()
        self.paths = paths or self.paths
        values = flags.FlagValues()
        settings.define(values)
        values(["review", "--model=none"])
        store = self._running.enter_context(contextlib.closing(Store(self.store_path)))
        # These tests never cut the power, and waiting for the disk would take most of their time.
        store._database.execute("PRAGMA synchronous = OFF")
        session = Session(store, settings.project(values, tuple(map(str, self.paths))), ranker_name)
        with store.transaction() as database:
            self.tokens["editor"] = people.invite(database, people.EDITOR, "editor")
        self._ranker = ranker.Ranker(session)
        session.files.follow()
        assert not session.problems
        self.connect(session)
        return self

    def connect(self, session):
        self._client = self._running.enter_context(TestClient(application(session, ["testserver"])))

    def stop(self):
        self._running.close()

    def rank_all(self):
        while self._ranker.step():
            pass

    def post(self, person, action, **values):
        """`person` is a name or a token."""
        return self._client.post(f"/{self.tokens.get(person, person)}/api/{action}", json=values)

    def ask(self, person, action, **values):
        answer = self.post(person, action, **values)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def refusal(self, person, action, **values):
        answer = self.post(person, action, **values)
        assert answer.status_code == 409, answer.text
        return answer.text

    def invite(self, name, role="worker", **values):
        self.tokens[name] = self.ask("editor", "invite", name=name, role=role, **values)

    def task(self, worker, **values):
        if worker not in self.tokens:
            self.invite(worker)
        return self.ask(worker, "task", **values)["task"]

    def send(self, worker, text, task=None):
        task = task or self.task(worker)
        self.ask(worker, "submit", **submission(task, text))
        return task

    def rank(self, expert, ranks, sentence=None):
        """`ranks` maps each text to its rank."""
        if expert not in self.tokens:
            self.invite(expert, "expert")
        sentence = sentence or self.ask(expert, "sentence", skipped=[])["sentence"]
        self.ask(expert, "rank", **ranking(sentence, ranks))
        return sentence

    def rows(self, query):
        """Reads the store's file, as another command would."""
        with contextlib.closing(sqlite3.connect(self.store_path)) as database:
            return database.execute(query).fetchall()


def submission(task, text, stars=3):
    """It rates every text alike, and edits the last one that someone else wrote."""
    ratings = {version["id"]: stars for version in task["versions"] if not version["is_own"]}
    return {"task": task["id"], "ratings": ratings, "parent": max(ratings, default=None), "text": text}


def ranking(sentence, ranks):
    given = {version["id"]: ranks[plain(version["text"])] for version in sentence["versions"]}
    return {"sentence": sentence["id"], "ranks": given, "seen": sentence["ranking"]}
