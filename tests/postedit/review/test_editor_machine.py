"""Two tabs edit, mark, undo, redo and write, while others change the files and the baseline.

The machine reads the files and the baseline with other libraries than the app's, and holds the four promises:
1. An edit goes to exactly the string that it was made for, as that string then was.
2. What is written loads, and has the text that was typed.
3. What is called saved or written is so, and no edit is gone unless the editor let it go.
4. Only marking a string accepts a finding, and only one that was shown.
"""

import collections
import contextlib
import itertools
import json
import os
import string
import tempfile
from pathlib import Path
from typing import NamedTuple

import hypothesis
import polib
import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from configs.errors import UserError
from postedit.checking.baseline import lasting
from tests.postedit.review.crowds import plain
from tests.postedit.review.desks import Desk, confirming, digests, edit_of, saving

BASELINE = Path("postedit-baseline.jsonl")
# Two JSON files have the same keys and sources, and two sources of the PO file differ by a space.
START = {
    "app": {
        "a": ("Past 7 days", "Letzte 8 Tage"),
        "b": ("Hello {name}", "Hallo {name}"),
        "c": ("Quit", "Ende"),
    },
    "admin": {"a": ("Past 7 days", "Vorige Woche"), "b": ("Hello {name}", "Servus")},
    "po": {"a": ("Name:", "Nom :"), "b": ("Name: ", "Nom : "), "c": ("Page 3", "Page 4")},
}
TABS, PLACES = st.integers(0, 1), st.integers(0, 20)
STRINGS = st.sampled_from([(name, key) for name, own in START.items() for key in own])
# How often each thing happened, in all runs.
SEEN = collections.Counter()
AWKWARD = st.sampled_from(["", ' "é"', " a\\b", " <&>", "\xa0😀"])


class String(NamedTuple):
    catalogue: str
    source: str
    translation: str


class Files:
    """The project, as a colleague changes it and as its platforms load it."""

    def __init__(self):
        self.strings = {name: dict(own) for name, own in START.items()}
        self.folders = {"app": Path("locales"), "admin": Path("admin/locales"), "po": Path("po")}
        self._clock = itertools.count(1)
        for name in START:
            self.folders[name].mkdir(parents=True)
            self.put(name)

    def put(self, name):
        folder, strings = self.folders[name], self.strings[name]
        if name == "po":
            catalogue = polib.POFile()
            catalogue.metadata = {"Content-Type": "text/plain; charset=UTF-8", "Language": "fr"}
            for source, translation in strings.values():
                catalogue.append(polib.POEntry(msgid=source, msgstr=translation))
            catalogue.save(str(folder / "fr.po"))
        else:
            for side, file in enumerate(("en.json", "de.json")):
                texts = {key: pair[side] for key, pair in strings.items()}
                (folder / file).write_text(json.dumps(texts, indent=2))
        for file in folder.iterdir():
            self.touch(file)

    def touch(self, file):
        """Steps come faster than a file system's clock ticks."""
        os.utime(file, (0, next(self._clock)))

    def loaded(self):
        """Maps each catalogue and source to its translation."""
        found = {("po", entry.msgid): entry.msgstr for entry in polib.pofile(self.folders["po"] / "fr.po")}
        for name in ("app", "admin"):
            sources, texts = (
                json.loads((self.folders[name] / f"{c}.json").read_text()) for c in ("en", "de")
            )
            found |= {(name, sources[key]): texts[key] for key in sources}
        return found

    def expected(self):
        return {(name, source): text for name, own in self.strings.items() for source, text in own.values()}


def string_of(row):
    top = row["place"].split("/")[0]
    return String(top if top in START else "app", plain(row["source"]), plain(row["translation"]))


def accepted():
    lines = BASELINE.read_text().splitlines() if BASELINE.exists() else []
    return {(entry["file"], entry["hash"], entry["message"]) for entry in map(json.loads, lines)}


def messages_of(findings):
    return {lasting(one["rule"], one["message"]) for one in findings}


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.running = contextlib.ExitStack()
        self.running.enter_context(
            contextlib.chdir(self.running.enter_context(tempfile.TemporaryDirectory()))
        )
        self.files, self.desk = Files(), Desk().start()
        self.running.callback(self.desk.stop)
        self.words = map("".join, itertools.product(string.ascii_lowercase, repeat=4))
        self.rows = self.desk.rows()
        self.tabs, self.preview = [self.rows, self.rows], None
        # Each text that was saved, with the strings that were on the page when it was.
        self.made_for = collections.defaultdict(set)
        # The edits that must be in reach, the entries of the baseline, and all that were ever accepted.
        self.edits, self.entries, self.ever_accepted = set(), set(), set()
        # For each step: the string's edit before and after it.
        self.steps = {}
        self.is_followed = True

    def teardown(self):
        self.running.close()

    def shown(self, tab, place, is_fresh):
        if is_fresh:
            self.tabs[tab] = self.rows
        return self.tabs[tab][place % len(self.tabs[tab])] if self.tabs[tab] else None

    def decide(self, action, row, values, times):
        """Sends a decision, again if its answer is lost. Returns the new row, unless it is refused."""
        before = edit_of(self.desk.ask("rows", sentences=[row["id"]])[0])
        try:
            answers = [self.desk.ask(action, **values)]
        except UserError:
            SEEN[f"{action} refused"] += 1
            return None
        answers += [self.desk.ask(action, **values) for _ in range(times - 1)]
        assert answers[0] == answers[-1]
        after = edit_of(answers[0]["row"])
        if before and after != before:
            assert before == edit_of(row), "it replaced an edit that the page did not show"
        self.edits = (self.edits - {before} | {after}) - {None}
        self.steps.setdefault(answers[0]["steps"]["undo"], (before, after))
        SEEN[f"{action}: {answers[0]['row']['state']}"] += 1
        return answers[0]["row"]

    @rule(tab=TABS, place=PLACES, is_fresh=st.booleans(), times=st.integers(1, 2), extra=AWKWARD)
    def save(self, tab, place, is_fresh, times, extra):
        row = self.shown(tab, place, is_fresh)
        source = plain(row["source"])
        text = f"Text{extra} {next(self.words)}{' {name}' * ('{name}' in source)}{' ' * source.endswith(' ')}"
        self.save_text(row, text, times)

    @rule(place=PLACES)
    def settle_a_conflict(self, place):
        if conflicts := [row for row in self.rows if row["state"] == "conflict"]:
            row = conflicts[place % len(conflicts)]
            self.save_text(row, edit_of(row), 1)

    def save_text(self, row, text, times):
        if now := self.decide("save", row, saving(row, text), times):
            assert edit_of(now).rstrip() == text.rstrip()
            self.made_for[edit_of(now)].add(string_of(row))
        self.allow_withdrawal()

    @rule(tab=TABS, place=PLACES, is_broken=st.booleans())
    def save_what_must_be_refused(self, tab, place, is_broken):
        row = self.shown(tab, place, is_fresh=True)
        with pytest.raises(UserError):
            self.desk.save(row, "Text \x07" if is_broken else plain(row["translation"]))

    @rule(tab=TABS, place=PLACES, is_fresh=st.booleans(), times=st.integers(1, 2))
    def confirm(self, tab, place, is_fresh, times):
        row = self.shown(tab, place, is_fresh)
        if now := self.decide("confirm", row, confirming(row), times):
            catalogue, source, translation = string_of(row)
            assert (now["state"], now["edit"]) == ("correct", None)
            assert self.files.loaded()[catalogue, source] == translation
            added = accepted() - self.entries
            assert {message for _, _, message in added} <= messages_of(row["findings"])
            assert all(now["place"].startswith(file) for file, _, _ in added)
            self.entries |= added
            self.ever_accepted |= added

    @rule(tab=TABS, place=PLACES, is_fresh=st.booleans())
    def drop(self, tab, place, is_fresh):
        row = self.shown(tab, place, is_fresh)
        self.decide("drop", row, {"sentence": row["id"], "revision": row["revision"]}, 1)
        self.allow_withdrawal()

    def allow_withdrawal(self):
        self.entries &= accepted()

    @rule(directions=st.sampled_from([["undo"], ["redo"], ["undo", "redo"], ["undo", "undo", "redo"]]))
    def turn(self, directions):
        for direction in directions:
            if not (step := self.desk.ask("status")["steps"][direction]):
                continue
            answer = self.desk.ask(direction, step=step)
            assert self.desk.ask(direction, step=step) == answer
            before, after = self.steps[step]
            gone, back = (after, before) if direction == "undo" else (before, after)
            assert edit_of(answer["row"]) == back
            self.edits = (self.edits - {gone} | {back}) - {None}
            self.entries = accepted()
            # A file that was renamed takes its steps along.
            assert {entry[1:] for entry in self.entries} <= {entry[1:] for entry in self.ever_accepted}
            SEEN[direction] += 1

    @rule()
    def look_at_the_changes(self):
        self.preview = self.desk.ask("changes")

    @rule(is_fresh=st.booleans())
    def write(self, is_fresh):
        changes = self.desk.ask("changes") if is_fresh or not self.preview else self.preview
        shown = {
            plain(row["change"]) for file in changes["files"] for row in file["rows"] if not row["refusal"]
        }
        before = self.files.loaded()
        outcome = self.desk.ask("write", digests=digests(changes))
        after = self.files.loaded()
        assert after.keys() == before.keys()
        changed = {key: text for key, text in after.items() if text != before[key]}
        for (catalogue, source), text in changed.items():
            assert text in shown and text in self.edits
            assert String(catalogue, source, before[catalogue, source]) in self.made_for[text]
            own = self.files.strings[catalogue]
            own |= {key: (source, text) for key, pair in own.items() if pair[0] == source}
        assert outcome["written"] == len(changed)
        assert not is_fresh or set(changed.values()) == shown
        self.edits -= set(changed.values())
        SEEN["written"] += len(changed)

    @rule(
        which=STRINGS,
        how=st.sampled_from(["text", "space", "source", "remove", "restore"]),
        is_seen=st.booleans(),
    )
    def change_a_file(self, which, how, is_seen):
        name, key = which
        own = self.files.strings[name]
        source, text = own.get(key, START[name][key])
        if how == "remove" and len(own) > 1:
            own.pop(key, None)
        else:
            own[key] = {
                "text": (source, f"Kollege {next(self.words)}"),
                "space": (source, text.replace(" ", "\xa0", 1)),
                "source": (f"Now {source}", text),
            }.get(how, START[name][key])
        self.files.put(name)
        self.changed(is_seen)

    @rule(is_seen=st.booleans())
    def rename_a_folder(self, is_seen):
        self.files.folders["app"] = self.files.folders["app"].rename(f"locales-{next(self.words)}")
        self.changed(is_seen)

    @rule(place=PLACES, is_seen=st.booleans())
    def take_an_entry_out(self, place, is_seen):
        if BASELINE.exists() and (lines := BASELINE.read_text().splitlines(keepends=True)):
            del lines[place % len(lines)]
            BASELINE.write_text("".join(lines))
            self.files.touch(BASELINE)
            self.entries = accepted()
            self.changed(is_seen)

    def changed(self, is_seen):
        self.is_followed = is_seen
        if is_seen:
            self.desk.follow()

    @rule(restarts=st.booleans())
    def take_everything_in(self, restarts):
        self.is_followed = True
        if restarts:
            self.desk.start()
        else:
            self.desk.follow()

    @invariant()
    def nothing_is_lost_and_nothing_is_made_up(self):
        SEEN["steps"] += 1
        self.rows = self.desk.rows() or self.rows
        in_files, entries = self.files.loaded(), accepted()
        assert in_files == self.files.expected()
        assert entries == self.entries
        assert {edit_of(row) for row in self.desk.rows("edited", "conflict")} == self.edits
        if not self.is_followed:
            return
        listed = [row for row in self.rows if row["is_listed"]]
        assert {string_of(row)[:2]: string_of(row).translation for row in listed} == in_files
        for row in listed:
            file = row["place"].split(":")[0]
            messages = {message for own, _, message in entries if own == file}
            assert messages_of(row["accepted"]) <= messages
            if row["state"] == "correct":
                assert all(one["is_note"] for one in row["findings"])
            if row["state"] == "written":
                assert plain(row["translation"]) in self.made_for
            if row["state"] == "edited":
                assert string_of(row) in self.made_for[edit_of(row)]


@pytest.mark.parametrize(("runs", "least"), [(8, 250), pytest.param(215, 10_000, marks=pytest.mark.full)])
def test_no_edit_or_verdict_is_lost_or_lands_in_the_wrong_place(runs, least):
    SEEN.clear()
    settings = hypothesis.settings(
        max_examples=runs,
        stateful_step_count=60,
        deadline=None,
        derandomize=True,
        database=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    run_state_machine_as_test(Machine, settings=settings)
    print(SEEN)
    assert SEEN["steps"] >= least
    assert all(SEEN[event] for event in ("written", "undo", "redo", "confirm: correct", "save: edited"))
