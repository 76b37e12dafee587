"""Runs `postedit check`, `postedit apply` and a platform's tool over the same mutations."""

import functools
import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.platforms import mutations, showing, strings
from benchmarks.platforms.tool import Case, Tool, Verdict
from configs.reading import PLAIN
from corpora import localisation
from corpora.segments import Segment

# The rules that judge syntax. A finding of another rule on the same string would be luck.
RULES = ("placeholder", "plural", "file", "whitespace")
_MOST_OF_A_STRING = 30
_KEY = re.compile(r"\bs\d+\b")


class Outcome(NamedTuple):
    case: Case
    verdict: Verdict
    is_as_typed: bool
    findings: Sequence[str] = ()

    @property
    def state(self) -> str:
        return "refused" if self.verdict.refusal else "right" if self.is_as_typed else "wrong"


class Result(NamedTuple):
    name: str
    # The mutations as they stand in a file, and those of them that `apply` agreed to write.
    checked: list[Outcome]
    written: list[Outcome]

    @property
    def agrees(self) -> bool:
        missed = [one for one in self.checked if not one.findings]
        return not any(one.verdict.refusal for one in missed + self.written)

    def row(self) -> list[object]:
        cells: list[object] = [self.name, len(self.checked)]
        for state in ("refused", "wrong", "right"):
            own = [one for one in self.checked if one.state == state]
            cells += [len(own), sum(map(_disagrees, own))]
        states = [one.state for one in self.written]
        return [*cells, len(states), states.count("refused"), states.count("wrong")]

    def disagreements(self) -> Iterator[dict[str, Any]]:
        of_check = [("check", one) for one in self.checked if _disagrees(one)]
        of_apply = [("apply", one) for one in self.written if one.state != "right"]
        for command, one in of_check + of_apply:
            about = {"tool": self.name, "command": command, "state": one.state, "findings": one.findings}
            yield about | one.case._asdict() | one.verdict._asdict()


def _disagrees(outcome: Outcome) -> bool:
    return bool(outcome.findings) == (outcome.state == "right")


def compare(tool: Tool, count: int, seed: int) -> Result:
    rng = random.Random(seed)
    return compare_on(tool, strings.real(tool, rng), count, rng)


def compare_on(tool: Tool, real: Sequence[Case], count: int, rng: random.Random) -> Result:
    """Mutates those of the real strings that the tool shows rightly as they are."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, name) for name in ("real", "checked", "written")]
        for folder in folders:
            folder.mkdir()
        tool.write(folders[0], real)
        sound = [one.case for one in _outcomes(tool, folders[0], real) if one.state == "right"]
        originals, mutants = _mutants(tool, sound, count, rng)
        tool.write(folders[1], mutants)
        findings = _findings(folders[1])
        checked = [
            one._replace(findings=findings.get(one.case.key, []))
            for one in _outcomes(tool, folders[1], mutants)
        ]
        keys = _apply(folders[2], tool.write(folders[2], originals), mutants)
        written = [one for one in _outcomes(tool, folders[2], mutants) if one.case.key in keys]
    return Result(tool.name, checked, written)


def _mutants(
    tool: Tool, sound: Sequence[Case], count: int, rng: random.Random
) -> tuple[list[Case], list[Case]]:
    """Returns `count` real strings under new keys, and a different mutation of each."""
    originals: list[Case] = []
    mutants: list[Case] = []
    seen = set()
    if len(sound) * _MOST_OF_A_STRING < count:
        sys.exit(f"{tool.name} shows only {len(sound)} of the real strings rightly, too few to mutate.")
    while len(mutants) < count:
        case = rng.choice(sound)._replace(key=f"s{len(mutants)}")
        text = mutations.mutated(case.translation, tool.code, tool.signs, rng)
        if text.strip() and text != case.translation and (case.source, text) not in seen:
            seen.add((case.source, text))
            originals.append(case)
            mutants.append(case._replace(translation=text))
    return originals, mutants


def _outcomes(tool: Tool, folder: Path, cases: Sequence[Case]) -> list[Outcome]:
    is_as_typed = tool.is_as_typed or functools.partial(showing.is_as_typed, tool.code)
    verdicts = zip(cases, tool.run(folder, cases), strict=True)
    return [Outcome(case, verdict, is_as_typed(case, verdict)) for case, verdict in verdicts]


def _postedit(*arguments: str | Path) -> None:
    done = subprocess.run([sys.executable, "-m", "postedit", *arguments], capture_output=True, check=False)
    if done.returncode > 1 or b"Traceback" in done.stderr:
        sys.exit(done.stderr.decode())


def _findings(folder: Path) -> dict[str, list[str]]:
    output = folder.with_suffix(".jsonl")
    _postedit("check", folder, "--model", "none", "--output", output)
    found: dict[str, list[str]] = {}
    for line in map(json.loads, output.read_bytes().splitlines()):
        if line["rule"] in RULES and (key := _KEY.search(line["id"])):
            found.setdefault(key[0], []).append(f"{line['rule']} {line['message']}")
    return found


def _apply(folder: Path, files: dict[str, Path], mutants: Sequence[Case]) -> set[str]:
    """Offers each mutation as a correction, and returns the keys of the strings that changed."""
    changed = set()
    for language, path in files.items():
        before, table = _by_key(path), folder.with_name(f"{language}.jsonl")
        rows = (_row(before[case.key], case.translation) for case in mutants if case.language == language)
        table.write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")
        _postedit("apply", table, path)
        after = _by_key(path)
        changed |= {key for key, old in before.items() if key not in after or after[key] != old}
    return changed


def _row(segment: Segment, text: str) -> dict[str, str]:
    return {"id": segment.id, "source": segment.source, "translation": segment.translation, "post_edit": text}


def _by_key(path: Path) -> dict[str, Segment]:
    segments = localisation.segments(path, PLAIN)
    return {key[0]: segment for segment in segments if (key := _KEY.search(segment.id))}
