"""Checks the translations in files and folders, as a linter checks code.

usage: postedit check PATH... [--model MODEL|none] [--glossary FILE] [--baseline FILE] [--update_baseline]
                      [--output FILE]... [--notes] [--language CODE]...

It ends with status 1 if there is a finding, and with 2 if a file cannot be checked. Settings may stand in a
postedit.yaml.
"""

import gc
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from absl import flags

from configs import command_line
from postedit.checking import settings

if TYPE_CHECKING:
    from postedit.checking.checker import Result

ARGUMENTS = ["[PATH]..."]
FLAGS = flags.FlagValues()
flags.DEFINE_multi_string(
    "output",
    [],
    "A .sarif, .jsonl or .html file, or a table for an editor: .xlsx, .csv, .tsv. Repeatable.",
    flag_values=FLAGS,
)
flags.DEFINE_bool("update_baseline", False, "Accept today's findings.", flag_values=FLAGS)
flags.DEFINE_string("reason", "", "Why --update_baseline accepts them.", flag_values=FLAGS)
flags.DEFINE_bool(
    "notes", False, "Also look for slight and doubtful faults, and list them.", flag_values=FLAGS
)
settings.define(FLAGS)


@command_line.gate()
def main(*names: str) -> int:
    from corpora.files import output_path
    from postedit.checking.checker import check
    from postedit.checking.findings import CHECKED
    from postedit.reports import findings as reports

    project = settings.project(FLAGS, names, with_notes=FLAGS.notes)
    inputs = [*project.files, project.baseline.path, *filter(None, [FLAGS.glossary])]
    outputs = [output_path(name, reports.ENDINGS, inputs) for name in FLAGS.output]
    # Strings are many, and make few cycles, so the collector would mostly search in vain.
    gc.set_threshold(100_000)
    scorer, with_all_strings = project.scorer(), FLAGS.update_baseline
    result = check(project.files, project.reading, project.rules, scorer, project.languages, with_all_strings)
    if FLAGS.update_baseline:
        _accept(project, result)
    new = [finding for finding in result.findings if not project.baseline.accepts(finding)]
    listed = [finding for finding in new if FLAGS.notes or not finding.is_note]
    for output in outputs:
        reports.write(listed, output, result.read)
    reports.show(listed)
    reports.show_skipped([one for one in project.skipped if not one.fails])
    reports.show_summary(new, result.counts, FLAGS.notes)
    count, accepted = sum(not finding.is_note for finding in new), len(result.findings) - len(new)
    checked = sum(count for (_, state), count in result.counts.items() if state == CHECKED)
    ending = f" {project.baseline.path} accepts {accepted:,} more." if accepted else ""
    print(f"\nChecked {_counted(checked, 'string')}.")
    print(f"{_counted(count, 'finding')} in {_counted(len(result.read), 'file')}.{ending}", flush=True)
    for remark in _remarks(project, result):
        print(remark, file=sys.stderr)
    problems = _problems(project, result)
    for problem in problems:
        print(f"error: {problem}", file=sys.stderr)
    return command_line.USER_MISTAKE if problems else int(count > 0)


def _remarks(project: settings.Project, result: "Result") -> Iterator[str]:
    from corpora import languages

    if not project.files and not project.skipped:
        yield "Nothing was checked, since --exclude, --language or the settings leave out every file."
    if unknown := sorted({code for code, _ in result.counts if code and not languages.locale(code)}):
        yield (
            f"No language is known as {', '.join(unknown)}, so there the plural forms, the language and the "
            "spelling were not checked."
        )


def _problems(project: settings.Project, result: "Result") -> list[str]:
    """Returns a line for each thing that should have been checked, and was not."""
    from postedit.checking.discovery import is_wanted
    from postedit.reports.findings import skipped_lines

    # A broken source stops each of its translations for the same reason.
    problems = list(dict.fromkeys(reason for _, reason in result.unreadable))
    problems += skipped_lines([one for one in project.skipped if one.fails])
    for wanted in project.languages:
        if not any(is_wanted(language, [wanted]) for language, _ in result.counts):
            problems.append(f"--language {wanted}: no string was found in this language. Give its code.")
    return problems


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}" if count == 1 else f"{count:,} {thing}s"


def _accept(project: settings.Project, result: "Result") -> None:
    """What was accepted of other files or languages, or under rules that did not run, stays."""
    if project.languages:
        project.baseline.accept((one for one in result.findings if not one.is_note), FLAGS.reason)
        return
    idle = set(project.rules.skipped)
    if project.model == "none":
        idle.add("meaning")
    if not project.rules.terms.glossary:
        idle.add("glossary")
    project.baseline.renew(result.findings, result.read, idle, FLAGS.reason)
