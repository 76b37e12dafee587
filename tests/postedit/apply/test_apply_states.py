"""An editor, a colleague and postedit take turns on one project, and a plain model says what must come of it.

The files are written and read here without postedit, by each format's usual parser.
"""

import contextlib
import csv
import json
import re
import tempfile
import unicodedata
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest
import yaml
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from configs.reading import PLAIN
from corpora.checks import RULES
from corpora.corrections import writing
from corpora.corrections.records import Correction

# The first two differ in white space alone, and the last has the placeholder.
SOURCES = {"a": "Open file:", "b": "Open file: ", "c": "Open file {name}"}
TERMS = {"file": "Akte", "open": "Auftun"}
GOOD = ["Öffnen !", "Öffnen\u00a0!", "Öffnen  !", 'Das "A" & B\\C', "Zwei\nZeilen", "no", "字😀"]
BAD = ["Glocke\x07", "#NAME?", "2027-01-04"]
SHEET, BASELINE = Path("found.csv"), Path("postedit-baseline.jsonl")


def quoted(text):
    return json.dumps(text, ensure_ascii=False)


class Json:
    def __init__(self, folder):
        self.path, self.source = f"{folder}/de.json", f"{folder}/en.json"

    def id(self, key, source):
        return key

    def write(self, strings):
        for name, side in ((self.source, 0), (self.path, 1)):
            texts = {key: both[side] for key, both in strings.items() if both[side]}
            Path(name).write_text(self.spelled(texts, Path(name).stem), encoding="utf-8")

    def spelled(self, texts, language):
        return json.dumps(texts, indent=2)

    def read(self):
        return json.loads(Path(self.path).read_bytes())


class Rails(Json):
    def __init__(self, folder):
        self.path, self.source = f"{folder}/de.yml", f"{folder}/en.yml"

    def spelled(self, texts, language):
        return yaml.safe_dump({language: {"kept": "-"} | texts}, allow_unicode=True)

    def read(self):
        texts = yaml.safe_load(Path(self.path).read_bytes())["de"]
        assert texts.pop("kept") == "-"
        return texts


class Android(Json):
    def __init__(self, folder):
        self.path, self.source = f"{folder}/values-de/strings.xml", f"{folder}/values/strings.xml"

    def spelled(self, texts, language):
        lines = (f'<string name="{key}">{escape(quoted(text))}</string>\n' for key, text in texts.items())
        return f"<resources>\n{''.join(lines)}</resources>\n"

    def read(self):
        return {one.get("name"): self.shown(one.text) for one in ElementTree.parse(self.path).getroot()}

    def shown(self, raw):
        text, is_quoted = "", False
        for part in re.findall(r"(?s)\\u....|\\.|[ \n\t]+|.", raw.strip(" \n\t")):
            if part == '"':
                is_quoted = not is_quoted
            elif part[0] == "\\":
                text += chr(int(part[2:], 16)) if len(part) == 6 else part[1].replace("n", "\n")
            else:
                text += " " if part[0] in " \n\t" and not is_quoted else part
        return text


class Gettext:
    def __init__(self, folder):
        self.path = self.source = f"{folder}/de.po"

    def id(self, key, source):
        return source

    def write(self, strings):
        self.keys = {source: key for key, (source, _) in strings.items()}
        entries = [("", "Content-Type: text/plain; charset=UTF-8\nLanguage: de\n"), *strings.values()]
        lines = (f"msgid {quoted(source)}\nmsgstr {quoted(text)}\n\n" for source, text in entries)
        Path(self.path).write_text("".join(lines), encoding="utf-8")

    def read(self):
        content = Path(self.path).read_text(encoding="utf-8").replace('"\n"', "")
        entries = [list(map(json.loads, both)) for both in re.findall("msgid (.*)\nmsgstr (.*)", content)]
        return {self.keys[source]: text for source, text in entries if source and text}


FORMATS = [Json("locales"), Json("admin/locales"), Rails("config/locales"), Android("res"), Gettext("po")]
FILES = {one.path: one for one in FORMATS}
CODES = {Json: "{name}", Rails: "%{name}", Android: "%1$s", Gettext: "%s"}
# Most steps concern one string, so that they meet. The number counts on from the run's own file.
PLACES = st.sampled_from([(0, "a")] * 5 + [(0, "b"), (0, "b"), (0, "c"), (1, "a")])
# Hypothesis leaves some rules out of each run, so typing brings its own sequel.
THEN = st.sampled_from([["apply", "check"], ["check", "apply"], ["apply"], []])


class Typed(NamedTuple):
    """A row as the editor saw it, and what they typed there."""

    file: str
    id: str
    source: str
    translation: str
    post_edit: str
    verdict: str


def with_its_code(text, source):
    """Returns a text that passes the placeholder rule, and keeps its source's trailing space."""
    code = re.search(r" \S*(name}|s)$", source)
    return text + (code[0] if code else " " * source.endswith(" "))


class Project(RuleBasedStateMachine):
    command = None
    steps = 0

    def __init__(self):
        super().__init__()
        self.stack = contextlib.ExitStack()
        self.stack.enter_context(contextlib.chdir(self.stack.enter_context(tempfile.TemporaryDirectory())))
        self.strings = {}
        for name, form in FILES.items():
            for path in (form.path, form.source):
                Path(path).parent.mkdir(parents=True, exist_ok=True)
            sources = {key: text.replace("{name}", CODES[type(form)]) for key, text in SOURCES.items()}
            self.strings[name] = {key: (one, with_its_code(GOOD[0], one)) for key, one in sources.items()}
            self.strings[name]["c"] = sources["c"], ""
            form.write(self.strings[name])
        self.typed, self.accepted, self.planned = {}, set(), None
        self.set_terms(["file"])

    @initialize(first=st.integers(0, len(FILES) - 1))
    def start(self, first):
        self.names = (list(FILES) * 2)[first : first + 2]
        self.check()

    def teardown(self):
        self.stack.close()

    def set_terms(self, terms):
        self.terms = terms
        Path("terms.csv").write_text("source,translation\n" + "".join(f"{t},{TERMS[t]}\n" for t in terms))

    def rows(self):
        with SHEET.open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.DictReader(stream))

    def save(self, rows):
        with SHEET.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.DictWriter(stream, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)

    def current(self, row):
        """Returns the key of the string that a row was made for, if the file still has it."""
        for key, (source, _) in self.strings[row.file].items():
            if (FILES[row.file].id(key, source), source) == (row.id, row.source):
                return key
        return None

    def contents(self, name):
        return [Path(path).read_bytes() for path in (FILES[name].path, FILES[name].source)]

    def faults(self):
        for name in self.names:
            for key, (source, text) in self.strings[name].items():
                for term in self.terms if text else ["empty"]:
                    yield name, FILES[name].id(key, source), source, text, term

    def terms_in(self, row):
        found = [term for term in TERMS if TERMS[term] in row["findings"]]
        return found + ["empty"] * row["findings"].startswith("empty")

    def run_check(self, *arguments):
        skipped = ",".join(name for name in RULES if name not in ("glossary", "empty"))
        flags = ["--model=none", "--glossary=terms.csv", "--skip_check", skipped]
        return self.command("check", *self.names, *flags, *arguments)

    @rule(place=PLACES, text=st.sampled_from(["", *GOOD[:3], "", *GOOD]))
    def a_colleague_translates(self, place, text):
        name, key = self.names[place[0]], place[1]
        source, _ = self.strings[name][key]
        self.strings[name][key] = source, text and with_its_code(text, source)
        FILES[name].write(self.strings[name])

    @rule(place=PLACES)
    def a_developer_changes_white_space_in_a_source(self, place):
        name, key = self.names[place[0]], place[1]
        source, text = self.strings[name][key]
        changed = source.replace("n f", "n\u00a0f") if "n f" in source else source.replace("n\u00a0f", "n f")
        self.strings[name][key] = changed, text
        FILES[name].write(self.strings[name])

    @rule(terms=st.sampled_from([["file"], ["open"], ["file", "open"]]))
    def the_glossary_changes(self, terms):
        self.set_terms(terms)
        self.check()

    def type_in(self, place, post_edit, verdict):
        rows = self.rows()
        name = self.names[place[0]]
        own = FILES[name].id(place[1], self.strings[name][place[1]][0])
        row = next((one for one in rows if (one["file"], one["id"]) == (name, own)), None)
        if not row:
            return
        row["post_edit"], row["verdict"] = post_edit(row["source"]), verdict
        # The editor's own column tells which row this was, wherever it goes.
        row["tag"] = row.get("tag") or str(len(self.typed))
        self.save([{"tag": ""} | one for one in rows])
        cells = (unicodedata.normalize("NFC", row[name]) for name in Typed._fields)
        self.typed[row["tag"]] = Typed(*cells), self.terms_in(row)

    @rule(
        place=PLACES,
        text=st.sampled_from(GOOD[::-1]),
        meanwhile=st.sampled_from([None, *GOOD[:3]]),
        then=THEN,
    )
    def the_editor_corrects(self, place, text, meanwhile, then):
        self.type_in(place, lambda source: with_its_code(text, source), "")
        if meanwhile:
            self.a_colleague_translates(place, meanwhile)
        self.go_on(then)

    @rule(place=PLACES, text=st.sampled_from([*BAD, GOOD[1]]), then=THEN)
    def the_editor_types_without_care(self, place, text, then):
        self.type_in(place, lambda source: text, "")
        self.go_on(then)

    @rule(place=PLACES, has_more_terms=st.booleans(), then=THEN)
    def the_editor_marks_a_row_right(self, place, has_more_terms, then):
        self.type_in(place, lambda source: "", "right")
        if has_more_terms:
            self.the_glossary_changes(list(TERMS))
        self.go_on(then)

    def go_on(self, steps):
        for step in steps:
            self.each_file_shows_what_the_model_holds()
            if step == "check":
                self.check()
            elif self.typed:
                self.apply(None)

    @rule()
    def a_spreadsheet_sorts_the_rows_and_decomposes_their_accents(self):
        if rows := self.rows():
            self.save([{k: unicodedata.normalize("NFD", v) for k, v in row.items()} for row in rows[::-1]])

    @rule()
    def check(self):
        """It lists exactly the faults that nobody has accepted."""
        outcome = self.run_check("--fail_on=empty", "--output", SHEET, "--output=found.jsonl")
        assert outcome.status in (0, 1), outcome.err
        listed = set()
        for found in map(json.loads, Path("found.jsonl").read_bytes().splitlines()):
            (term,) = self.terms_in({"findings": f"{found['rule']}: {found['message']}"})
            listed.add((found["file"], found["id"], found["source"], found["translation"], term))
        assert listed == set(self.faults()) - self.accepted
        assert outcome.status == bool(listed)

    @precondition(lambda self: self.accepted)
    @rule()
    def a_reviewer_takes_a_file_out_of_the_baseline(self):
        name = self.names[0]
        if BASELINE.exists():
            lines = BASELINE.read_bytes().splitlines(keepends=True)
            BASELINE.write_bytes(b"".join(line for line in lines if json.loads(line)["file"] != name))
        self.accepted = {fault for fault in self.accepted if fault[0] != name}

    @precondition(lambda self: self.typed)
    @rule(flags=st.sampled_from([[], ["--fail_on=empty"]]))
    def update_the_baseline(self, flags):
        assert self.run_check("--update_baseline", *flags).status == 0
        present = {fault[:4] for fault in self.faults()}
        self.accepted = {fault for fault in self.accepted if fault[:4] in present}
        self.accepted |= {fault for fault in self.faults() if flags or fault[4] != "empty"}
        self.check()

    @precondition(lambda self: self.typed)
    @rule(only=st.sampled_from([None, 0, 1]))
    def apply(self, only):
        """An unchanged string gets the text that its sound rows agree on, if any. The counts are true."""
        only = None if only is None else self.names[only]
        rows = [self.typed[row["tag"]] for row in self.rows() if row["tag"]]
        rows = [(row, terms) for row, terms in rows if only in (None, row.file)]
        offered, sound, refused = {}, [], 0
        for row, terms in rows:
            key, text = self.current(row), self.written(row)
            held = self.strings[row.file][key][1] if key else None
            if row.verdict and held == row.translation:
                self.accepted |= {(*row[:4], term) for term in terms}
            elif key and text and not row.verdict and held in (row.translation, text):
                sound.append((row.file, key, text))
                if text != held:
                    offered.setdefault((row.file, key), set()).add(text)
            else:
                refused += 1
        new = {place: min(texts) for place, texts in offered.items() if len(texts) == 1}
        disputed = offered.keys() - new.keys()
        for (name, key), text in new.items():
            self.strings[name][key] = self.strings[name][key][0], text
        refused += sum(
            (name, key) in disputed or self.strings[name][key][1] != text for name, key, text in sound
        )
        outcome = self.command("apply", SHEET, *filter(None, [only]))
        counts = [list(map(int, both)) for both in re.findall(r"applied (\d+), refused (\d+)", outcome.out)]
        assert [sum(own[side] for own in counts) for side in (0, 1)] == [len(new), refused], outcome.err
        assert outcome.status == (bool(refused) if rows else 2)

    def written(self, row):
        """Returns a row's text as it is to stand in the file, or None if it is to be refused."""
        has_code = not row.source.rstrip().endswith(":")
        if row.post_edit in BAD or (has_code and row.post_edit == GOOD[1]):
            return None
        return row.post_edit + " " * (row.source.endswith(" ") and not row.post_edit.endswith(" "))

    @rule(place=PLACES, text=st.sampled_from(GOOD))
    def a_write_is_planned(self, place, text):
        name, key = self.names[place[0]], place[1]
        source, held = self.strings[name][key]
        correction = Correction("", FILES[name].id(key, source), source, [held], with_its_code(text, source))
        self.planned = (name, key), writing.plan(Path(name), PLAIN, [correction]), self.contents(name)

    @precondition(lambda self: self.planned)
    @rule()
    def the_planned_write_is_made(self):
        ((name, key), plan, contents), self.planned = self.planned, None
        source, _ = self.strings[name][key]
        is_as_read = self.contents(name) == contents
        (result,) = writing.write(plan)
        assert (result.refusal is None) == is_as_read
        if not result.refusal:
            self.strings[name][key] = source, result.correction.text

    @invariant()
    def each_file_shows_what_the_model_holds(self):
        type(self).steps += 1
        for name, strings in self.strings.items():
            assert FILES[name].read() == {key: text for key, (_, text) in strings.items() if text}

    @invariant()
    def all_that_was_typed_is_in_the_sheet_beside_the_texts_that_it_was_typed_for(self):
        found = [
            (row["tag"], Typed(*(unicodedata.normalize("NFC", row[name]) for name in Typed._fields)))
            for row in self.rows()
            if row.get("tag")
        ]
        assert sorted(found) == sorted((tag, row) for tag, (row, _) in self.typed.items())


@pytest.mark.parametrize("runs", [15, pytest.param(205, marks=pytest.mark.full)])
def test_no_correction_or_verdict_is_lost_or_lands_elsewhere(runs, command):
    machine = type("Machine", (Project,), {"command": staticmethod(command)})
    limits = settings(max_examples=runs, stateful_step_count=50, suppress_health_check=list(HealthCheck))
    # Shrinking a run of commands would take minutes.
    run_state_machine_as_test(machine, settings=settings(limits, phases=[Phase.generate]))
    assert machine.steps >= (10_000 if runs > 100 else 300)
