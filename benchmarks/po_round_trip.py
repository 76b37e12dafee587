"""Sends every PO file below some folders through `postedit tag`, and checks the copies with polib and msgfmt.

usage: python -m benchmarks.po_round_trip MODEL FOLDER...
"""

import collections
import subprocess
import sys
import tempfile
from pathlib import Path

import polib

from benchmarks.common import print_table
from configs.reading import PLAIN
from corpora.tagging.reading import read_corpus
from postedit.reports import tag_outputs
from serving import opening


def compiled(path: Path) -> bytes | None:
    done = subprocess.run(["msgfmt", "--check-format", "-o", "-", path], capture_output=True, check=False)
    return None if done.returncode else done.stdout


def main(model: str, *folders: str) -> None:
    tagger, counts = opening.load(model), collections.Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "copy.po")
        for path in sorted(path for folder in folders for path in Path(folder).rglob("*.po")):
            reviewed = list(tagger.review(read_corpus(path).segments, tokenized=False))
            tag_outputs.write(tag_outputs.Job(str(path), PLAIN, {}), reviewed, [copy], tagger.finds_errors)
            lines = copy.read_bytes().splitlines(keepends=True)
            rest = b"".join(line for line in lines if not line.startswith(b"# postedit: "))
            entries = (entry for entry in polib.pofile(str(copy)) if not entry.obsolete)
            theirs = [text for entry in entries for text in entry.msgstr_plural.values() or [entry.msgstr]]
            before = compiled(path)
            counts["files"] += 1
            counts["the same bytes, but for the notes"] += rest == path.read_bytes()
            counts["the same translations as polib reads"] += theirs == [s.translation for s, _ in reviewed]
            counts["accepted by msgfmt before"] += before is not None
            counts["compiled to the same bytes after"] += before is not None and before == compiled(copy)
            translated = [record for segment, record in reviewed if segment.translation]
            counts["translated segments"] += len(translated)
            for record in translated:
                counts.update({f"of them, failed: {check.split()[0]}" for check in record["checks"]})
    print_table("PO files", ["", "count"], ((name, f"{count:,}") for name, count in counts.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
