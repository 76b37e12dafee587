"""Reads some files, on several cores, and applies the rules and the tagger to them."""

import collections
import concurrent.futures
import functools
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from configs.reading import Reading
from corpora import localisation
from corpora.segments import Catalogue, Segment
from postedit.checking.discovery import is_wanted
from postedit.checking.findings import CHECKED, Finding
from postedit.checking.rules import Rules, state_of, to_judge
from postedit.checking.scores import Scorer

# Fewer files than this do not pay for a process, and more processes would wait for the one that gathers.
_FILES_A_PROCESS, _MOST_PROCESSES = 20, 6

Counts = collections.Counter[tuple[str, str]]
"""For each language, how many strings are CHECKED, `empty` and `fuzzy`."""


class Result(NamedTuple):
    findings: list[Finding]
    counts: Counts
    # Each file that was checked. Unless all strings were asked for, one without findings has none here.
    read: dict[Path, Sequence[Segment]]
    unreadable: list[tuple[Path, str]]


def read_segments(path: Path, reading: Reading) -> list[Segment]:
    return list(read_catalogue(path, reading).segments)


def read_catalogue(path: Path, reading: Reading) -> Catalogue:
    if localisation.format_of(path):
        return localisation.read(path, reading)
    from corpora.tagging.reading import stream_corpus

    return Catalogue(path, list(stream_corpus(str(path), reading).segments()))


def check(
    paths: Sequence[Path],
    reading: Reading,
    rules: Rules,
    scorer: Scorer | None,
    languages: Sequence[str] = (),
    with_all_strings: bool = False,
) -> Result:
    """With `languages`, the strings of any other are left out."""
    result = Result([], collections.Counter(), {}, [])
    # Handing a string from one process to another takes as long as checking it.
    with_all_strings = with_all_strings or scorer is not None or rules.reads_the_project
    work = functools.partial(_check_file, reading, rules, languages, with_all_strings)
    catalogues = []
    for catalogue, findings, counts, problem in filter(None, _each_file(work, paths)):
        if problem:
            result.unreadable.append((catalogue.path, problem))
            continue
        catalogues.append(catalogue)
        result.read[catalogue.path] = catalogue.segments
        result.findings.extend(findings)
        result.counts.update(counts)
    result.findings.extend(rules.project_findings(catalogues))
    if scorer and "meaning" not in rules.skipped:
        result.findings.extend(_wrong_meanings(catalogues, rules, scorer))
    order = {path: number for number, path in enumerate(paths)}
    result.findings.sort(key=lambda finding: (order[finding.path], finding.line))
    return result


def _wrong_meanings(catalogues: Sequence[Catalogue], rules: Rules, scorer: Scorer) -> Iterator[Finding]:
    placed = [(catalogue.path, segment) for catalogue in catalogues for segment in catalogue.segments]
    pairs = [(one.source, one.translation) for _, segment in placed for one in to_judge(segment)]
    verdicts = scorer.verdicts(pairs, progress=True)
    found = (rules.meaning(path, segment, verdicts) for path, segment in placed)
    return (finding for finding in found if finding and not finding.is_note)


class _Checked(NamedTuple):
    catalogue: Catalogue
    findings: list[Finding]
    counts: Counts
    # Why it cannot be read.
    problem: str = ""


def _check_file(
    reading: Reading, rules: Rules, languages: Sequence[str], with_all_strings: bool, path: Path
) -> _Checked | None:
    try:
        catalogue = read_catalogue(path, reading)
    except (UserError, OSError) as error:
        return _Checked(Catalogue(path, []), [], collections.Counter(), str(error))
    if languages and catalogue.segments:
        wanted = [one for one in catalogue.segments if is_wanted(one.details.language, languages)]
        if not wanted:
            return None
        others = {one.id for one in catalogue.segments} - {one.id for one in wanted}
        flaws = [flaw for flaw in catalogue.flaws if flaw.id not in others]
        catalogue = catalogue._replace(segments=wanted, flaws=flaws)
    findings = rules.file_findings(catalogue)
    counts = collections.Counter(
        (one.details.language, state_of(one) or CHECKED) for one in catalogue.segments
    )
    return _Checked(catalogue if findings or with_all_strings else Catalogue(path, []), findings, counts)


def _each_file(work: Callable[[Path], _Checked | None], paths: Sequence[Path]) -> Iterator[_Checked | None]:
    processes = min(os.cpu_count() or 1, len(paths) // _FILES_A_PROCESS, _MOST_PROCESSES)
    if processes < 2:
        yield from map(work, paths)
        return
    with concurrent.futures.ProcessPoolExecutor(processes) as pool:
        yield from pool.map(work, paths, chunksize=-(-len(paths) // (8 * processes)))
