"""Derives tags and HTER from post-edits.

usage: postedit label CORPUS --output FILE [--ignore-case]

A .tags file gets the tags, a .hter file the HTER, and a .jsonl file the words with both.
"""

from absl import flags

from configs import command_line, reading
from configs.errors import UserError

ARGUMENTS = ["CORPUS"]
FLAGS = flags.FlagValues()
flags.DEFINE_string("output", None, "A .tags, .hter or .jsonl file.", flag_values=FLAGS, required=True)
command_line.define_ignore_case(FLAGS)
reading.define(FLAGS)


def main(name: str) -> None:
    from corpora import files
    from corpora.segments import TAG_NAMES, Segment
    from corpora.tagging import labels, writing
    from corpora.tagging.reading import files_of, read_corpus
    from serving.runners.importing import import_tensorflow_alone

    output = files.output_path(FLAGS.output, writing.TAG_ENDINGS, files_of(name))
    corpus = read_corpus(name, reading.from_flags(FLAGS))
    if missing := next((segment for segment in corpus.segments if segment.post_edit is None), None):
        mend = "Add a .pe file." if corpus.tokenized else "Fill its post_edit cell, or remove the row."
        raise UserError(f"{name}: segment {missing.id} has no post-edit. {mend}")
    if corpus.tokenized:
        split: labels.Splitter = labels.at_spaces
    else:
        import_tensorflow_alone()
        from models.text.words import split_texts as split
    bare = corpus.having(Segment(s.id, s.source, s.translation, s.post_edit) for s in corpus.segments)
    with_hter = output.suffix.lower() != ".tags"
    segments = labels.labelled(bare, split, ignore_case=FLAGS.ignore_case, with_hter=with_hter).segments
    records = (
        {
            "id": s.id,
            "words": words,
            "tags": [TAG_NAMES[tag] for tag in s.tags or b""],
            "hter": round(s.hter or 0, 6),
        }
        for s, words in zip(segments, split(bare.translations), strict=True)
    )
    writing.write_tags(records, output)
