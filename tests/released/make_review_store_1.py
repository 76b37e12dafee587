"""Writes review-store-1.tar.xz: a project whose review store has format version 1, and what was read from it.

It runs against commit 9cbac8e only, from an empty folder, with that checkout on PYTHONPATH.
All the text is model-written, and a script plays the editor, the workers and the expert.
"""

import contextlib
import json
import shutil
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import httpx

STORE = "postedit-review.sqlite"
PO = """msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: de\\nPlural-Forms: nplurals=2; plural=n != 1;\\n"

msgid "Page 3"
msgstr "Seite 4"

msgid "Past 7 days"
msgstr "Letzte Woche"

msgid "Open"
msgstr "Offen"

msgid "Close"
msgstr "Nah"

#, c-format
msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d Datei"
msgstr[1] "%d Akten"
"""


class App:
    def __enter__(self):
        command = [sys.executable, "-m", "postedit", "review", ".", "--model=none", "--port=0"]
        self.process = subprocess.Popen(command, cwd="project", stdout=subprocess.PIPE, text=True)
        self.link = self.process.stdout.readline().strip()
        self.wait()
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()

    def wait(self):
        while self.ask("status")["activity"] or self.ask("progress")["counts"]["waiting"]:
            time.sleep(0.2)

    def ask(self, action, token=None, **values):
        link = f"{self.link.rsplit('/', 2)[0]}/{token}/" if token else self.link
        return httpx.post(f"{link}api/{action}", json=values, trust_env=False).raise_for_status().json()

    def row(self, source):
        return next(row for row in self.ask("queue")["rows"] if row["source"][1] == source)

    def save(self, source, text):
        row = self.row(source)
        self.ask("save", sentence=row["id"], text=text, parent=row["start"]["id"], seconds=4)


def work(app):
    tokens = {name: app.ask("invite", name=name, role="worker") for name in ("worker-1", "worker-2")}
    tokens["expert-1"] = app.ask("invite", name="expert-1", role="expert")
    for name, text in (("worker-1", "Seite 3"), ("worker-2", "Blatt 3")):
        task = app.ask("task", tokens[name])["task"]
        ratings = {version["id"]: 2 + place for place, version in enumerate(task["versions"])}
        app.ask("submit", tokens[name], task=task["id"], ratings=ratings, parent=max(ratings), text=text)
    sentence = app.ask("sentence", tokens["expert-1"], skipped=[])["sentence"]
    order = ["Seite 3", "Blatt 3", "Seite 4"]
    ranks = {version["id"]: 1 + order.index(version["text"][1]) for version in sentence["versions"]}
    app.ask("rank", tokens["expert-1"], sentence=sentence["id"], ranks=ranks)
    app.ask("skip", tokens["worker-1"], task=app.ask("task", tokens["worker-1"])["task"]["id"])
    app.ask("task", tokens["worker-1"])
    app.save("Close", "Schließen")
    app.ask("write", digests={file["file"]: file["digest"] for file in app.ask("changes")})
    app.save("Save the file", "Datei speichern")
    app.save("%d files", "%d Dateien")
    app.save("Open", "Öffnen")
    app.ask("confirm", sentence=app.row("Past 7 days")["id"])
    return tokens


def main():
    Path("project/locales").mkdir(parents=True)
    Path("project/de.po").write_text(PO)
    Path("project/locales/en.json").write_text('{"save": "Save the file", "quit": "Quit"}\n')
    Path("project/locales/de.json").write_text('{"save": "Akte retten", "quit": "Beenden"}\n')
    with App() as app:
        tokens = work(app)
    # This start loses sight of an edit.
    Path("project/locales/en.json").write_text('{"save": "Save all files", "quit": "Quit"}\n')
    with App() as app:
        app.wait()
    with contextlib.closing(sqlite3.connect(f"project/{STORE}")) as database:
        database.row_factory = sqlite3.Row
        tables = ("trails", "corpus", "tasks", "ratings")
        stored = {name: list(map(dict, database.execute(f"SELECT * FROM {name}"))) for name in tables}
    Path("project/stored.json").write_text(json.dumps(stored | {"tokens": tokens}))
    Path(f"project/.{STORE}.lock").unlink(missing_ok=True)
    shutil.make_archive("review-store-1", "xztar", "project", owner="root", group="root")


if __name__ == "__main__":
    main()
