"""usage: python -m benchmarks.platforms [TOOL]... [--mutations N] [--seed N] [--disagreements FILE.jsonl]

$POSTEDIT_REPOSITORIES names a folder with a clone of each repository that the tools' files name. The tools
of the web need `npm ci` in benchmarks/platforms. The status is 1 if a refusal was not reported, or if a
written text does not load.
"""

import argparse
import importlib
import json
import sys
from pathlib import Path

from benchmarks.common import print_table
from benchmarks.platforms import harness

# Each is a module of this package, with a `TOOL`.
TOOLS = (
    "string_format",
    "message_format",
    "intl_messageformat",
    "i18next",
    "vue_i18n",
    "ruby_i18n",
    "aapt2",
    "lrelease",
    "msgfmt",
)
_HEADER = (
    "tool",
    "mutations",
    "it refuses",
    "not reported",
    "it shows wrongly",
    "not reported",
    "it shows rightly",
    "reported",
    "written",
    "do not load",
    "not as typed",
)


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("tools", nargs="*", default=TOOLS)
    parser.add_argument("--mutations", type=int, default=2_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--disagreements", type=Path)
    given = parser.parse_args()
    tools = [importlib.import_module(f"benchmarks.platforms.{name}").TOOL for name in given.tools]
    results = [harness.compare(tool, given.mutations, given.seed) for tool in tools]
    print_table("Agreement with the platforms", _HEADER, [result.row() for result in results])
    if given.disagreements:
        lines = (json.dumps(one, ensure_ascii=False) for result in results for one in result.disagreements())
        given.disagreements.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return int(not all(result.agrees for result in results))


if __name__ == "__main__":
    sys.exit(main())
