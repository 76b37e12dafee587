"""Marks the words of each translation that need editing.

usage: postedit tag CORPUS [--model MODEL] [--output FILE]... [--threshold HTER] [--fail_above SHARE]

Without --output, a terminal gets a coloured view and a pipe gets JSON Lines.
"""

import collections
import logging
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from absl import flags

from configs import command_line, reading
from configs.errors import UserError
from serving.locations import DEFAULT_TAGGER

if TYPE_CHECKING:
    from corpora.tagging.segments import Reviewed

ARGUMENTS = ["CORPUS"]
FLAGS = flags.FlagValues()
flags.DEFINE_string("model", DEFAULT_TAGGER, f"A tagger: {command_line.MODEL}.", flag_values=FLAGS)
flags.DEFINE_multi_string(
    "output",
    [],
    "A copy of an XLIFF, PO or TMX input with notes; a review as .html, .xlsx, .csv or .tsv; or a .jsonl, "
    ".tags or .hter file. Repeatable.",
    flag_values=FLAGS,
)
flags.DEFINE_float(
    "threshold", None, "Route to an editor each segment with a higher HTER or a failed check.", 0, 1, FLAGS
)
flags.DEFINE_enum("only", None, ["ship", "edit"], "Write only the segments of one route.", flag_values=FLAGS)
flags.DEFINE_float(
    "fail_above",
    None,
    "End with status 1 if a larger share of segments goes to an editor; 0 for any.",
    0,
    1,
    FLAGS,
)
flags.DEFINE_multi_enum(
    "skip_check", [], ["empty", "untranslated", "placeholder", "number"], "Repeatable.", flag_values=FLAGS
)
reading.define(FLAGS)
_log = logging.getLogger("postedit")


def main(name: str) -> int:
    import tqdm

    from corpora.tables import json_lines
    from corpora.tagging import routing
    from corpora.tagging.reading import stream_corpus
    from postedit import views
    from postedit.reports import tag_outputs
    from serving import clients

    if any(number != number for number in (FLAGS.threshold, FLAGS.fail_above)):
        raise UserError("--threshold and --fail_above take a number from 0 to 1.")
    job = tag_outputs.Job(name, reading.from_flags(FLAGS), FLAGS.threshold)
    outputs = [tag_outputs.checked_path(job, output, partial=bool(FLAGS.only)) for output in FLAGS.output]
    corpus = stream_corpus(name, job.reading)
    routes: collections.Counter[str] = collections.Counter()
    with clients.load(FLAGS.model, "tagger") as tagger:
        reviewed: Iterable[Reviewed] = tagger.review(corpus.segments(), corpus.tokenized)
        shown = not outputs and sys.stdout.isatty()
        reviewed = tqdm.tqdm(reviewed, total=corpus.size, unit="segment", delay=1, disable=shown or None)
        reviewed = _routed(reviewed, routes)
        if outputs:
            tag_outputs.write(job, reviewed, outputs)
        elif shown:
            views.show_tags(reviewed)
        else:
            json_lines.write((record for _, record in reviewed), sys.stdout.buffer)
    if routes:
        _log.info("%d of %d segments go to an editor.", routes[routing.EDIT], corpus.size)
    return int(FLAGS.fail_above is not None and routes[routing.EDIT] > FLAGS.fail_above * corpus.size + 1e-9)


def _routed(reviewed: "Iterable[Reviewed]", routes: collections.Counter[str]) -> "Iterator[Reviewed]":
    """Counts in `routes`, if any flag asks for routing. With no threshold, the checks alone decide."""
    from corpora.tagging import routing

    skipped, only = tuple(FLAGS.skip_check), FLAGS.only
    threshold = 1.0 if FLAGS.threshold is None and (only or FLAGS.fail_above is not None) else FLAGS.threshold
    for segment, record in reviewed:
        if skipped:
            record["checks"] = [check for check in record["checks"] if not check.startswith(skipped)]
        if threshold is not None:
            record["route"] = routing.route(record, threshold)
            routes[record["route"]] += 1
        if only in (None, record.get("route")):
            yield segment, record
