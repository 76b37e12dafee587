"""What aapt2, lrelease and msgfmt share: they compile whole files, and fill in no arguments."""

import itertools
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

from benchmarks.platforms.tool import Case, Verdict

PRINTF = re.compile(r"%(?:(\d+)\$)?[-#+0']*[\d*]*(?:\.[\d*]+)?([hlzj]*[a-zA-Z%]|<PRI\w+>)")
_SAME_TYPES = str.maketrans("ioxX", "duuu")


def errors_of(*command: str | Path) -> str:
    """Returns what a command says if it fails, and else nothing."""
    done = subprocess.run(command, capture_output=True, check=False)
    return (done.stderr.decode(errors="replace") or "it failed") if done.returncode else ""


def without_refused(path: Path, build: Callable[[], str]) -> dict[str, str]:
    """Takes lines out of a file with one string a line until it builds. Returns each one's key and error."""
    refused: dict[str, str] = {}
    while errors := build():
        lines, before = path.read_bytes().split(b"\n"), len(refused)
        for number, error in re.findall(rf"{re.escape(path.name)}:(\d+):(?!\s*warn)(.*)", errors):
            if key := re.search(rb"\bs\d+\b", lines[int(number) - 1]):
                refused[key[0].decode()] = error.strip()
                lines[int(number) - 1] = b""
        assert len(refused) > before, errors
        path.write_bytes(b"\n".join(lines))
    return refused


def printf_arguments(text: str) -> set[tuple[int, str]]:
    """Returns the number and the type of each. `%m` and Java's `%n` take no argument."""
    numbers = itertools.count(1)
    found = [(number, kind) for number, kind in PRINTF.findall(text) if kind not in "%mn"]
    return {(int(number or next(numbers)), kind.translate(_SAME_TYPES)) for number, kind in found}


def is_as_typed(arguments: Callable[[str], object], case: Case, verdict: Verdict) -> bool:
    """A source with no arguments is not formatted. `apply` may change the white space at the ends."""
    is_whole = verdict.shown.strip() == case.translation.strip()
    return is_whole and (not arguments(case.source) or arguments(case.translation) == arguments(case.source))
