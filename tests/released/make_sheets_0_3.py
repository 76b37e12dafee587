"""Makes sheets-0.3/: a small project, its baseline and two filled findings sheets.

Run it in an empty folder, with release 0.3 as the importable postedit. The texts are model-written.
"""

import csv
import json
import subprocess
import sys
from pathlib import Path

import openpyxl
from corpora.tagging.segments import Segment

from postedit.checking.baseline import ANY_RULE, Baseline

HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: de\\n"\n'
ENTRIES = {
    "Hi %s and %s": "Hallo",
    "Take 5 mg": "Nimm 50 mg",
    "Name: ": "Name des Kontos:",
    "See https://example.org/a": "Siehe https://example.org/b",
    "Import all of the feeds": "Import all of the feeds",
    "Empty the folder": "Mappe leeren",
    "Close the window": "Mappe leeren",
    "The file could not be saved because the disk is full.": (
        "Het bestand kon niet worden opgeslagen omdat de schijf vol is."
    ),
    "Quit": "",
    "Wait 3 days": "Warte 4 Tage",
}
FILES = {
    "po/de.po": HEADER
    + "".join(f'\nmsgid "{source}"\nmsgstr "{text}"\n' for source, text in ENTRIES.items()),
    "locales/en.json": json.dumps(
        {"n_one": "{{count}} file", "n_other": "{{count}} files", "hi": "Hi {{name}}"}
    ),
    "locales/ru.json": json.dumps({"n_one": "{{count}} файл", "n_other": "{{count}} файла", "hi": "Привет"}),
    "res/values/strings.xml": '<resources>\n<string name="d">%1$s is %2$d</string>\n</resources>\n',
    "res/values-de/strings.xml": '<resources>\n<string name="d">%1$s ist %2$s</string>\n</resources>\n',
    "terms.csv": "source,translation,language\nfolder,Ordner,de\n",
    "postedit.yaml": (
        "paths: [po, locales, res]\nglossary: terms.csv\nfail_on: [empty, consistency]\nmodel: none\n"
    ),
}
# Every other row is marked right.
POST_EDITS = {"Take 5 mg": "Nimm 5 mg", "Quit": "Beenden", "hi": "Привет, {{name}}"}


def typed(name: str) -> list[str | None]:
    return [POST_EDITS[name], None] if name in POST_EDITS else [None, "right"]


def check(*flags: str) -> None:
    subprocess.run([sys.executable, "-m", "postedit", "check", *flags], check=False)


for name, content in FILES.items():
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content, encoding="utf-8")
check("--output=findings.csv", "--output=findings.xlsx")
with Path("findings.csv").open(encoding="utf-8", newline="") as stream:
    header, *rows = csv.reader(stream)
with Path("findings.csv").open("w", encoding="utf-8", newline="") as stream:
    csv.writer(stream).writerows([header, *([*row[:5], *typed(row[2]), *row[7:]] for row in rows)])
book = openpyxl.load_workbook("findings.xlsx")
for cells in book.active.iter_rows(min_row=2):
    cells[5].value, cells[6].value = typed(cells[2].value)
book.save("findings.xlsx")
# As the web app marks a string correct.
baseline = Baseline(Path("postedit-baseline.jsonl"))
marked = Segment("Wait 3 days", "Wait 3 days", "Warte 4 Tage")
baseline.update(lambda entry: False, [baseline.entry(Path("po/de.po"), marked, ANY_RULE)])
check("--update_baseline")
