"""Applies the rules to the segments of some files."""

import collections
import concurrent.futures
import dataclasses
import functools
import os
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from configs.errors import UserError
from configs.limits import LIKELY_WRONG
from configs.reading import Reading
from corpora import checks, languages, localisation
from corpora.checks.consistency import Consistency
from corpora.checks.empty import is_empty
from corpora.checks.variants import variants
from corpora.segments import Segment
from corpora.syntaxes.prose import prose
from postedit.checking.findings import NOTES, RULES, Finding
from postedit.checking.scores import Scorer, Texts, Verdict

if TYPE_CHECKING:
    from corpora.checks.glossary import Glossary

_WORD = re.compile(r"[^\W\d_]{2}|[^\W\d\0-\u2fff]")
# Fewer files than this do not pay for a process, and more processes would wait for the one that gathers.
_FILES_A_PROCESS, _MOST_PROCESSES = 20, 6


@dataclasses.dataclass(frozen=True)
class Rules:
    skipped: Collection[str] = ()
    # Those of NOTES that are to be findings.
    failing: Collection[str] = ()
    glossary: "Glossary | None" = None
    error_threshold: float = LIKELY_WRONG

    def finding(self, path: Path, segment: Segment, rule: str, message: str = "") -> Finding:
        return Finding(
            path, segment, rule, message or RULES[rule], rule in NOTES and rule not in self.failing
        )

    def plain_findings(self, path: Path, segment: Segment) -> Iterator[Finding]:
        """A string that users do not see yet has that one finding and no other."""
        if state := state_of(segment):
            found = [checks.Fault(state, "")]
        else:
            found = checks.faults(segment)
            if self.glossary:
                terms = (
                    message for one in variants(segment).segments for message in self.glossary.faults(one)
                )
                found += [checks.Fault("glossary", message) for message in dict.fromkeys(terms)]
        return (self.finding(path, segment, *fault) for fault in found if fault.rule not in self.skipped)

    def meaning(self, path: Path, segment: Segment, verdicts: dict[Texts, Verdict]) -> Finding | None:
        """Returns the verdict on a segment's worst variant, as a note if it is below the threshold."""
        judged = [(verdicts[one.source, one.translation], one) for one in to_judge(segment)]
        if not judged:
            return None
        (probability, spans), worst = max(judged, key=lambda both: both[0].probability)
        is_note = probability < self.error_threshold
        return Finding(
            path, segment, "meaning", f"likely wrong ({probability:.2f})", is_note, probability, spans, worst
        )


class Result(NamedTuple):
    findings: list[Finding]
    # For each language: its numbers of `strings`, and of `empty` and `fuzzy` ones.
    counts: dict[str, collections.Counter[str]]
    read: dict[Path, list[Segment]]
    unreadable: list[tuple[Path, str]]


def state_of(segment: Segment) -> str:
    return "empty" if is_empty(segment) else "fuzzy" if segment.details.fuzzy else ""


def to_judge(segment: Segment) -> list[Segment]:
    """Returns the texts of a segment that the tagger is asked about."""
    language, source_language = segment.details.language, segment.details.source_language or "en"
    if state_of(segment) or (language and languages.base(language) == languages.base(source_language)):
        return []
    return [one for one in variants(segment).segments if _has_meaning(one) and not _spells_its_count_out(one)]


def _has_meaning(segment: Segment) -> bool:
    """A copy is for the rule `untranslated` to decide, and a date format such as `j/n/Y` has no words."""
    is_copy = segment.translation.casefold().split() == segment.source.casefold().split()
    return not is_copy and bool(_WORD.search(prose(segment.source)))


def _spells_its_count_out(segment: Segment) -> bool:
    """A form for 0 or 2 has no source of its own, and says in words what the source leaves to its count."""
    plural = segment.details.plural
    if not plural or not plural.single:
        return False
    return any(segment.translation.count(sign) < segment.source.count(sign) for sign in "%{")


def read_segments(path: Path, reading: Reading) -> list[Segment]:
    if localisation.format_of(path):
        return list(localisation.segments(path, reading))
    from corpora.tagging.reading import stream_corpus

    return list(stream_corpus(str(path), reading).segments())


class _File(NamedTuple):
    segments: list[Segment]
    findings: list[Finding]
    # Why it cannot be read.
    problem: str = ""


def _check_file(reading: Reading, rules: Rules, path: Path) -> _File:
    try:
        segments = read_segments(path, reading)
    except (UserError, OSError) as error:
        return _File([], [], str(error))
    return _File(
        segments, [finding for segment in segments for finding in rules.plain_findings(path, segment)]
    )


def _each_file(paths: Sequence[Path], reading: Reading, rules: Rules) -> Iterator[_File]:
    work = functools.partial(_check_file, reading, rules)
    processes = min(os.cpu_count() or 1, len(paths) // _FILES_A_PROCESS, _MOST_PROCESSES)
    if processes < 2:
        yield from map(work, paths)
        return
    with concurrent.futures.ProcessPoolExecutor(processes) as pool:
        yield from pool.map(work, paths, chunksize=-(-len(paths) // (8 * processes)))


def check(paths: Sequence[Path], reading: Reading, rules: Rules, scorer: Scorer | None) -> Result:
    result = Result([], collections.defaultdict(collections.Counter), {}, [])
    consistency = Consistency()
    for path, (segments, findings, problem) in zip(paths, _each_file(paths, reading, rules), strict=True):
        if problem:
            result.unreadable.append((path, problem))
            continue
        result.read[path] = segments
        result.findings.extend(findings)
        for segment in segments:
            counts, state = result.counts[segment.details.language], state_of(segment)
            counts["strings"] += 1
            counts[state] += 1
            if not state and "consistency" not in rules.skipped:
                messages = consistency.faults(segment, f"{path}:{segment.details.line}")
                result.findings.extend(rules.finding(path, segment, "consistency", text) for text in messages)
    if scorer and "meaning" not in rules.skipped:
        placed = [(path, segment) for path, segments in result.read.items() for segment in segments]
        pairs = [(one.source, one.translation) for _, segment in placed for one in to_judge(segment)]
        verdicts = scorer.verdicts(pairs, progress=True)
        found = (rules.meaning(path, segment, verdicts) for path, segment in placed)
        result.findings.extend(finding for finding in found if finding and not finding.is_note)
    order = {path: number for number, path in enumerate(paths)}
    result.findings.sort(key=lambda finding: (order[finding.path], finding.line))
    return result
