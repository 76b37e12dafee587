"""`postedit check` on Django's catalogues beside pofilter, and what its cache saves. Start-up is included.

usage: python -m benchmarks.check_speed [MODEL|none]
"""

import sys
import tempfile
from pathlib import Path

from benchmarks import catalogues
from benchmarks.check_accuracy import POFILTER_TESTS
from benchmarks.common import FINDINGS, print_table, run_module
from serving import locations


def check(*arguments: str | Path) -> float:
    return run_module("postedit", "check", *arguments, statuses=(0, FINDINGS)).seconds


def pofilter(*arguments: str | Path) -> float:
    return run_module("translate.filters.pofilter", "--progress=none", *arguments).seconds


def main(model: str = locations.DEFAULT_TAGGER) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        paths = catalogues.unpacked("django", folder)
        one, tests = (
            folder / "django/conf/locale/de/LC_MESSAGES/django.po",
            [f"--test={t}" for t in POFILTER_TESTS],
        )
        rows = []
        for name, path in ((f"{len(paths):,} files", folder / "django"), ("one file", one)):
            ours, theirs = check("--model=none", path), pofilter(*tests, path, folder / f"{name}.po")
            rows.append([name, f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}"])
        print_table("The plain checks", ["", "seconds", "pofilter's", "times as fast"], rows)
        if model == "none":
            return
        locations.folder(model)
        some = [path for path in paths if path.parts[-3] in ("de", "ja", "ru")]
        first = check(*some, "--model", model, "--cache_dir", folder / "cache")
        one.write_bytes(one.read_bytes().replace(b'"Arabisch"', b'"Russisch"'))
        second = check(*some, "--model", model, "--cache_dir", folder / "cache")
        rows = [
            ["first run", f"{first:.0f}", "1"],
            ["after one string changed", f"{second:.0f}", f"{second / first:.2f}"],
        ]
        print_table(f"With the model, on {len(some)} files", ["", "seconds", "ratio"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
