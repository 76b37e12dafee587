"""Writes the TRAILS of a simulated crowd, for trying the ranker out.

usage: postedit simulate [CORPUS] --output TRAILS

CORPUS needs post-edits. Without one, the text is a small model-written example corpus.
"""

from absl import flags

from configs import reading

ARGUMENTS = ["[CORPUS]"]
FLAGS = flags.FlagValues()
flags.DEFINE_string("output", None, "A .csv, .tsv, .jsonl or .xlsx file.", flag_values=FLAGS, required=True)
flags.DEFINE_integer("sentences", 1758, "The most sentences to take from the corpus.", 1, flag_values=FLAGS)
flags.DEFINE_float(
    "ranked_share", 0.2696, "The share of sentences that the expert ranks.", 0, 1, flag_values=FLAGS
)
flags.DEFINE_integer("workers", 60, "The size of the crowd.", 1, 100_000, flag_values=FLAGS)
flags.DEFINE_integer("rounds", 4, "The most edits that a sentence gets.", 1, 900, flag_values=FLAGS)
flags.DEFINE_integer("seed", 0, "The same seed gives the same crowd.", flag_values=FLAGS)
reading.define(FLAGS)


def main(name: str | None = None) -> None:
    from corpora import files, tables
    from corpora.ranking.simulation import Crowd, simulate
    from corpora.tagging.reading import EXAMPLE, read_corpus

    output = files.output_path(FLAGS.output, tables.ENDINGS, [name or EXAMPLE])
    corpus = read_corpus(name, reading.from_flags(FLAGS)) if name else read_corpus(EXAMPLE)
    crowd = Crowd(FLAGS.sentences, FLAGS.ranked_share, FLAGS.workers, rounds=FLAGS.rounds)
    tables.write_table(simulate(corpus, crowd, FLAGS.seed), output)
