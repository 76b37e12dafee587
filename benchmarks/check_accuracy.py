"""The plain checks on real catalogues: beside msgfmt on mutated entries, and beside pofilter as shipped.

usage: python -m benchmarks.check_accuracy [FINDINGS.jsonl]

FINDINGS gets every finding on the shipped strings, for someone to judge.
"""

import collections
import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import polib

from benchmarks import catalogues
from benchmarks.common import print_table
from configs.reading import PLAIN
from corpora import checks, localisation
from corpora.checks.rule import Level
from postedit.checking.checker import check
from postedit.checking.findings import CHECKED
from postedit.checking.rules import Rules

MUTATIONS = 6_000
# The tests of pofilter that look for what the plain checks look for.
POFILTER_TESTS = (
    "printf",
    "pythonbraceformat",
    "variables",
    "xmltags",
    "numbers",
    "urls",
    "emails",
    "nplurals",
    "startwhitespace",
    "endwhitespace",
    "unchanged",
)
_NOTES = [rule.name for rule in checks.RULES.values() if rule.level is Level.NOTE]
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[a-z]|\{\w*\}")


def mutated(text: str, rng: random.Random) -> str:
    found = list(_PLACEHOLDER.finditer(text))
    one, other = rng.choice(found), rng.choice(found)
    spelled = one[0]
    replacements = [
        "",
        other[0],
        spelled * 2,
        spelled[:-1],
        spelled[1:],
        spelled.upper(),
        *(spelled[:-1] + letter for letter in "sdfrx"),
        *(f"{spelled} {extra}" for extra in ("%s", "%d", "%(extra)s", "{extra}", "{}", "%", "{", "}", "%%")),
        *(spelled.replace(old, new, 1) for old, new in (("(", "(x"), ("{", "{x"), ("%", "% "), (")", ""))),
        re.sub(r"\(\w+\)", "", spelled),
    ]
    return text[: one.start()] + rng.choice(replacements) + text[one.end() :]


def mutants(paths: Sequence[Path], folder: Path, count: int = MUTATIONS) -> Iterator[Path]:
    """Yields catalogues whose entries each have one mutated placeholder, `count` in all."""
    rng = random.Random(0)
    for number, path in enumerate(rng.sample(paths, len(paths))):
        catalogue = polib.pofile(str(path), wrapwidth=0)
        catalogue[:] = [
            entry
            for entry in catalogue.translated_entries()
            if any(flag.endswith("-format") for flag in entry.flags)
            and all(map(_PLACEHOLDER.search, entry.msgstr_plural.values() or [entry.msgstr]))
        ][:count]
        for entry in catalogue:
            if forms := entry.msgstr_plural:
                form = rng.choice(list(forms))
                forms[form] = mutated(forms[form], rng) or "x"
            else:
                entry.msgstr = mutated(entry.msgstr, rng) or "x"
        if catalogue:
            catalogue.save(str(copy := folder / f"{number}.po"))
            count -= len(catalogue)
            yield copy
        if not count:
            return


def verdicts(path: Path) -> Iterator[tuple[polib.POEntry, bool, bool]]:
    """Yields each entry, whether msgfmt rejects it, and whether the placeholder rule reports it."""
    said = subprocess.run(["msgfmt", "-c", "-o", "-", path], capture_output=True, check=False).stderr
    theirs = [int(line) for line in re.findall(rb"\.po:(\d+): [^\n]*(?:format|directive)", said)]
    segments = localisation.segments(path, PLAIN)
    ours = [s.details.line for s in segments if any(f.rule == "placeholder" for f in checks.faults(s))]
    entries = list(polib.pofile(str(path)))
    for entry, end in zip(entries, [*(entry.linenum for entry in entries[1:]), sys.maxsize], strict=True):
        rejected, reported = (any(entry.linenum <= line < end for line in own) for own in (theirs, ours))
        yield entry, rejected, reported


def pofilter_alarms(folder: Path, out: Path) -> int:
    tests = [f"--test={name}" for name in POFILTER_TESTS]
    command = [sys.executable, "-m", "translate.filters.pofilter", "--progress=none", "--nofuzzy", *tests]
    subprocess.run([*command, folder, out], capture_output=True, check=True)
    # It calls an entry with no translation unchanged, or short of placeholders.
    return sum(len(polib.pofile(str(path)).translated_entries()) for path in out.rglob("*.po"))


def main(findings: str = "") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        files = {project: catalogues.unpacked(project, folder) for project in catalogues.PROJECTS}
        every = [path for paths in files.values() for path in paths]
        counts = collections.Counter(found[1:] for path in mutants(every, folder) for found in verdicts(path))
        rows = [
            [name, counts[own, True], counts[own, False]]
            for name, own in (("rejects", True), ("accepts", False))
        ]
        print_table("Mutated entries", ["msgfmt -c", "reported", "not reported"], rows)
        rows, lines = [], []
        for project, paths in files.items():
            result = check(paths, PLAIN, Rules(skipped=_NOTES), None)
            found = [finding for finding in result.findings if not finding.is_note]
            strings = sum(count for (_, state), count in result.counts.items() if state == CHECKED)
            flagged = len({(finding.path, finding.segment.id) for finding in found})
            rows.append(
                [project, strings, flagged, pofilter_alarms(folder / project, folder / f"{project}.out")]
            )
            lines += [
                [
                    project,
                    f.segment.details.language,
                    f.rule,
                    f.message,
                    f.segment.source,
                    f.segment.translation,
                ]
                for f in found
            ]
    print_table("Shipped strings", ["", "translated", "flagged", "flagged by pofilter"], rows)
    if findings:
        Path(findings).write_text(
            "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines), "utf-8"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
