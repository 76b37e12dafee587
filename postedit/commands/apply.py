"""Writes corrections, or the winners of a ranking, back into a localisation file.

usage: postedit apply REVIEW FILE

REVIEW is a table from `postedit tag` or `postedit check` with its post_edit cells filled, or one from
`postedit rank`. A row is refused if its text has changed in FILE since, or if its correction fails the
placeholder check. The others are applied, and the status is then 1.
"""

import sys
from pathlib import Path

from absl import flags

from configs import command_line, reading
from configs.errors import UserError

ARGUMENTS = ["REVIEW", "FILE"]
FLAGS = flags.FlagValues()
reading.define(FLAGS)


@command_line.gate()
def main(review: str, name: str) -> int:
    from corpora import localisation
    from corpora.corrections.correcting import corrected
    from corpora.corrections.rows import read_corrections
    from corpora.files import check_size, replacing

    path, how = Path(name), reading.from_flags(FLAGS)
    if not localisation.format_of(path):
        raise UserError(
            f"{name}: is no localisation file. Its name must end in {', '.join(localisation.FORMATS)}."
        )
    check_size(path)
    outcome = corrected(path, how, read_corrections(Path(review), path, how))
    if outcome.applied:
        with replacing(path) as scratch:
            scratch.write_bytes(outcome.content)
    for correction, reason in outcome.refused:
        print(f"{correction.place}: refused {correction.id[:60]!r}: {reason}.", file=sys.stderr)
    print(f"{name}: applied {len(outcome.applied)}, refused {len(outcome.refused)}.")
    return int(bool(outcome.refused))
