"""usage: python -m benchmarks.platforms.spelling [TOOL]... [--mutations N] [--seed N] [--disagreements FILE]

Damages the text of small files that are cut from real ones, with their plurals, arrays and comments, and asks
both a platform's compiler and postedit about each. $POSTEDIT_REPOSITORIES is as for `benchmarks.platforms`.
The status is 1 if the compiler refused a file of which postedit said nothing.
"""

import argparse
import collections
import itertools
import json
import os
import random
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import print_table
from benchmarks.platforms import aapt2, harness, lrelease, msgfmt
from benchmarks.platforms.tool import Tool
from configs.errors import UserError
from configs.reading import PLAIN
from corpora import localisation
from postedit.checking.rules import Rules

_UNITS_A_FILE = 3
_XML_SIGNS = (
    "<",
    ">",
    "&",
    "'",
    '"',
    "/",
    "<b>",
    "<b/>",
    "<b>x</b>",
    "&nbsp;",
    "<!-- c -->",
    "\x03",
    "x",
    " ",
)


class Compiler(NamedTuple):
    tool: Tool
    # Finds each entry of a file, with its key as the first group where a source file is needed.
    unit: re.Pattern[str]
    # Is in the entries that have parts, which are drawn more often than their share.
    of_parts: str
    # A file's name, the text that closes one, and what mutations put in.
    name: str
    closing: str
    signs: tuple[str, ...]
    build: Callable[[Path], str]


COMPILERS = {
    "aapt2": Compiler(
        aapt2.TOOL,
        re.compile(r'(?s) *<[sp][\w-]+ name="(\w+)"(?:[^>]*/>|.*?</(?:string|plurals)[\w-]*>)\n'),
        "<item",
        "strings.xml",
        "</resources>\n",
        (*_XML_SIGNS, "'", "\\", "\\u", "?", "@", "%", "%s", "&apos;", "<![CDATA['", "<item>x</item>"),
        lambda path: aapt2.build(sorted(path.parents[1].glob("*/*.xml")), path.parents[1]),
    ),
    "lrelease": Compiler(
        lrelease.TOOL,
        re.compile(r"(?s) *<message\b.*?</message>\n"),
        "<numerusform",
        "app.ts",
        "</context>\n</TS>\n",
        (*_XML_SIGNS, "<numerusform>x</numerusform>", '<byte value="x1"/>', ' numerus="yes"', "%"),
        lrelease.build,
    ),
    "msgfmt": Compiler(
        msgfmt.TOOL,
        re.compile(r"(?<=\n\n)(?:.+\n)+\n"),
        "msgid_plural",
        "app.po",
        "",
        ('"', "\\", "\\n", "\n", "#", "#~ ", "#| ", "%", "%s", "%d", "1", "x", " ", "\xa0", "“", "\x04"),
        lambda path: msgfmt.build(path, path.parent),
    ),
}


def _excerpts(compiler: Compiler, rng: random.Random) -> Iterator[tuple[str, str, str]]:
    """Yields small translated files without end: the name of the folder, the text, and that of any source."""
    files = []
    for path in sorted(Path(os.environ["POSTEDIT_REPOSITORIES"]).glob(compiler.tool.files[0])):
        units = list(compiler.unit.finditer(text := path.read_text("utf-8")))
        pairing = localisation.pairing(path, PLAIN)
        source = pairing.sources[0].read_text("utf-8") if pairing else ""
        sources = {unit[1]: unit[0] for unit in compiler.unit.finditer(source)}
        with_parts = [unit for unit in units if compiler.of_parts in unit[0]]
        files.append((path, text[: units[0].start()], units, with_parts or units, sources))
    while True:
        path, head, units, with_parts, sources = rng.choice(files)
        drawn = {
            unit.start(): unit for unit in (rng.choice(with_parts), *rng.sample(units, _UNITS_A_FILE - 1))
        }
        # A PO file's header names its translators in comments, which would take most of the mutations.
        head = re.sub(r"(?m)^#.*\n", "", head)
        theirs = "".join(sources.get(unit[1], "") for unit in drawn.values()) if sources else ""
        ours = "".join(unit[0] for unit in drawn.values())
        yield path.parent.name, head + ours + compiler.closing, theirs and head + theirs + compiler.closing


def _mutated(text: str, signs: tuple[str, ...], rng: random.Random) -> str:
    """Puts a sign in, takes a character out, or drops, repeats or moves a line."""
    lines = text.splitlines(keepends=True)
    one, other = rng.randrange(len(lines)), rng.randrange(len(lines))
    line = lines[one]
    edges = [sign.start() + rng.randint(0, 1) for sign in re.finditer(r'[<>"%\\]', line)]
    at = rng.choice(edges) if edges and rng.random() < 0.5 else rng.randrange(len(line))
    kind = rng.choice(["put"] * 5 + ["take"] * 2 + ["drop", "repeat", "move"])
    if kind == "put":
        lines[one] = line[:at] + rng.choice(signs) + line[at:]
    elif kind == "take":
        lines[one] = line[:at] + line[at + 1 :]
    if kind in ("drop", "move"):
        del lines[one]
    if kind in ("repeat", "move"):
        lines.insert(other, line)
    return "".join(lines)


def _reported(path: Path) -> list[str]:
    try:
        findings = Rules().file_findings(localisation.read(path, PLAIN))
        errors = [one for one in findings if one.rule in harness.RULES and not one.is_note]
        return [f"{one.rule} {one.message}" for one in errors]
    except UserError as error:
        return [f"file {error}"]


def _outcomes(compiler: Compiler, rng: random.Random) -> Iterator[tuple[str, str, list[str]]]:
    """Yields a mutated file, the compiler's errors and postedit's findings."""
    for language_folder, text, source in _excerpts(compiler, rng):
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, language_folder, compiler.name)
            path.parent.mkdir()
            if source:
                Path(scratch, "values").mkdir()
                Path(scratch, "values", compiler.name).write_text(source, "utf-8")
            path.write_text(text, "utf-8")
            if _reported(path):
                continue
            if errors := compiler.build(path):
                yield text, errors, []
                continue
            for mutant in dict.fromkeys(_mutated(text, compiler.signs, rng) for _ in range(10)):
                path.write_text(mutant, "utf-8")
                yield mutant, compiler.build(path), _reported(path)


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("tools", nargs="*", default=list(COMPILERS))
    parser.add_argument("--mutations", type=int, default=2_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--disagreements", type=Path)
    given = parser.parse_args()
    rows, disagreements = [], []
    for name in given.tools:
        counts: collections.Counter[tuple[bool, bool]] = collections.Counter()
        outcomes = _outcomes(COMPILERS[name], random.Random(given.seed))
        for text, errors, findings in itertools.islice(outcomes, given.mutations):
            counts[bool(errors), bool(findings)] += 1
            if bool(errors) != bool(findings):
                disagreements.append({"tool": name, "errors": errors, "findings": findings, "text": text})
        refused, built = counts[True, True] + counts[True, False], counts[False, True] + counts[False, False]
        rows.append([name, given.mutations, refused, counts[True, False], built, counts[False, True]])
    header = ("tool", "mutations", "it refuses", "not reported", "it builds", "reported")
    print_table("Agreement on damaged files", header, rows)
    if given.disagreements:
        given.disagreements.write_text("".join(f"{json.dumps(one)}\n" for one in disagreements), "utf-8")
    return int(any(one["errors"] for one in disagreements))


if __name__ == "__main__":
    sys.exit(main())
