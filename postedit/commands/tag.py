"""Says which translations are likely wrong, and marks the words that need editing.

usage: postedit tag CORPUS [--model MODEL] [--output FILE]... [--error_threshold P] [--threshold HTER]

With --only or --fail_above and no threshold, what is likely wrong or fails a check goes to an editor.
Without --output, a terminal gets a coloured view and a pipe gets JSON Lines.
"""

import collections
import logging
import math
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from absl import flags

from configs import command_line, reading
from configs.errors import UserError
from configs.limits import LIKELY_WRONG
from corpora.checks import RECORD_CHECKS
from serving.locations import DEFAULT_TAGGER

if TYPE_CHECKING:
    from corpora.segments import Reviewed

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
flags.DEFINE_float(
    "error_threshold", None, "The same for a higher error_probability; 0.5 is likely wrong.", 0, 1, FLAGS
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
flags.DEFINE_multi_enum("skip_check", [], RECORD_CHECKS, "Repeatable.", flag_values=FLAGS)
reading.define(FLAGS)
_log = logging.getLogger("postedit")


def main(name: str) -> int:
    import tqdm

    from corpora.tables import json_lines
    from corpora.tagging import routing
    from corpora.tagging.reading import stream_corpus
    from postedit import views
    from postedit.reports import tag_outputs
    from serving import opening
    from serving.clients.tagger import TaggerClient

    given = {"hter": FLAGS.threshold, "error_probability": FLAGS.error_threshold}
    thresholds = {score: most for score, most in given.items() if most is not None}
    if any(map(math.isnan, [*thresholds.values(), FLAGS.fail_above or 0])):
        raise UserError("--threshold, --error_threshold and --fail_above take a number from 0 to 1.")
    job = tag_outputs.Job(name, reading.from_flags(FLAGS), thresholds)
    outputs = [tag_outputs.checked_path(job, output, partial=bool(FLAGS.only)) for output in FLAGS.output]
    corpus = stream_corpus(name, job.reading)
    counts: collections.Counter[str] = collections.Counter()
    with opening.load(FLAGS.model, TaggerClient) as tagger, command_line.gate(FLAGS.fail_above is not None):
        if "error_probability" in thresholds and not tagger.finds_errors:
            raise UserError(
                f"{FLAGS.model}: gives no error_probability. Route by its HTER, with --threshold."
            )
        if not thresholds and _is_routing() and tagger.finds_errors:
            # A threshold is the highest score that ships.
            thresholds = {"error_probability": math.nextafter(LIKELY_WRONG, 0)}
        reviewed: Iterable[Reviewed] = tagger.review(corpus.segments(), corpus.tokenized)
        shown = not outputs and sys.stdout.isatty()
        reviewed = tqdm.tqdm(reviewed, total=corpus.size, unit="segment", delay=1, disable=shown or None)
        reviewed = _routed(reviewed, thresholds, counts)
        if outputs:
            tag_outputs.write(job, reviewed, outputs, tagger.finds_errors)
        elif shown:
            views.show_tags(reviewed)
        else:
            json_lines.write((record for _, record in reviewed), sys.stdout.buffer)
        if tagger.finds_errors:
            _log.info(
                "Of %d segments, %d are likely wrong and %d fail a check.",
                corpus.size,
                counts["wrong"],
                counts["failed"],
            )
    if counts[routing.EDIT] or counts[routing.SHIP]:
        _log.info("%d of %d segments go to an editor.", counts[routing.EDIT], corpus.size)
    return int(FLAGS.fail_above is not None and counts[routing.EDIT] > FLAGS.fail_above * corpus.size + 1e-9)


def _is_routing() -> bool:
    asking = (FLAGS.threshold, FLAGS.error_threshold, FLAGS.only, FLAGS.fail_above)
    return any(value is not None for value in asking)


def _routed(
    reviewed: "Iterable[Reviewed]", thresholds: dict[str, float], counts: collections.Counter[str]
) -> "Iterator[Reviewed]":
    """Adds routes, if any flag asks for them."""
    from corpora.tagging import routing
    from postedit.reports.marks import is_likely_wrong

    skipped, only = set(FLAGS.skip_check), FLAGS.only
    routes = _is_routing()
    for segment, record in reviewed:
        # An empty translation has the worst scores by rule, so they are part of that check.
        unjudged = "empty" in skipped and not record["words"]
        if skipped:
            record["checks"] = [check for check in record["checks"] if check.partition(" ")[0] not in skipped]
        if routes:
            record["route"] = routing.route(record, {} if unjudged else thresholds)
            counts[record["route"]] += 1
        counts["wrong"] += is_likely_wrong(record) and not unjudged
        counts["failed"] += bool(record["checks"])
        if only in (None, record.get("route")):
            yield segment, record
