"""Writes the findings of `postedit check`: for people, as JSON Lines, as SARIF, as a page and as a table."""

import collections
import functools
import hashlib
import json
import os
import re
import sys
import urllib.parse
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from corpora.checks import RULES, plural
from corpora.checks.rule import Level
from corpora.files import replacing
from corpora.localisation import path_patterns
from corpora.segments import Segment
from postedit.checking.discovery import Skipped
from postedit.checking.findings import CHECKED, Finding
from postedit.reports import marks

TABLES = (".xlsx", ".csv", ".tsv")
ENDINGS = (".sarif", ".jsonl", ".html", *TABLES)
_MOST_SHOWN = 300
_MOST_NAMED = 10
_MOST_OF_AN_ID = 60
_COLOURS = {"place": "1", "finding": "1;31", "note": "2", "major": "1;31", "minor": "33", "label": "2"}
_FRAMES = {"major": "[[{}]]", "minor": "[{}]"}


def show(findings: Sequence[Finding]) -> None:
    """Several findings on one string share the lines that show it. An empty string is only named."""
    for own in _by_string(findings):
        for finding in own:
            rule = _coloured(finding.rule, "note" if finding.is_note else "finding")
            place = _coloured(f"{finding.path}:{finding.line}", "place")
            message = finding.message
            if finding.rule == "empty":
                message += f": {finding.segment.id[:_MOST_OF_AN_ID]}"
            print(f"{place}: {rule}: {'note: ' if finding.is_note else ''}{_visible(message)}")
        shown = _leading(own)
        if shown.rule == "empty":
            continue
        # A fault of the file itself may concern no string.
        for side in ("source", "translation") if shown.shown.source else ():
            parts = marks.pieces(getattr(shown.shown, side), marks.span_marks(shown.spans, side))
            text = "".join(
                _coloured(_FRAMES[m.kind].format(p), m.kind) if m else _visible(p) for p, m in parts
            )
            cut = len(text) > _MOST_SHOWN and not shown.spans
            print(f"    {_coloured(f'{side:<11}', 'label')}  {text[:_MOST_SHOWN] + '…' if cut else text}")
        if shown.shown.translation and (counts := plural.examples(shown.shown)):
            print(f"    {_coloured('shown for  ', 'label')}  {_visible(', '.join(counts))}")


def show_skipped(skipped: Sequence[Skipped]) -> None:
    for line in skipped_lines(skipped):
        print(_coloured(line, "note"))


def skipped_lines(skipped: Sequence[Skipped]) -> list[str]:
    """Files with one reason share a line."""
    by_reason = collections.defaultdict(list)
    for path, reason, _ in skipped:
        by_reason[reason].append(str(path))
    lines = []
    for reason, names in by_reason.items():
        more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
        lines.append(_visible(f"skipped {', '.join(names[:_MOST_NAMED])}{more}: {reason}"))
    return lines


def show_summary(
    findings: Sequence[Finding], counts: collections.Counter[tuple[str, str]], with_notes: bool
) -> None:
    """A string that is not translated yet, or is fuzzy, counts as that and not as checked."""
    found = collections.Counter(
        (one.segment.details.language, one.is_note)
        for one in findings
        if not one.is_note or RULES[one.rule].level is not Level.UNFINISHED
    )
    rows = [["language", "checked", "not translated", "fuzzy", "findings", "notes"]]
    for language in sorted({language for language, _ in (*counts, *found)}):
        numbers = [counts[language, state] for state in (CHECKED, "empty", "fuzzy")]
        numbers += [found[language, False], found[language, True]]
        rows.append([_visible(language) or "unknown", *(f"{number:,}" for number in numbers)])
    if not with_notes:
        rows = [row[:-1] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print()
    for name, *cells in rows:
        print(
            name.ljust(widths[0]),
            *(cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True)),
            sep="  ",
        )


def write(findings: Sequence[Finding], path: Path, read: Mapping[Path, Sequence[Segment]]) -> None:
    """`read` has all the strings of each file."""
    ending = path.suffix.lower()
    if ending == ".html":
        from postedit.reports import pages

        pages.write_findings([_page_row(own) for own in _by_string(findings)], path)
    elif ending in TABLES:
        from corpora import tables
        from postedit.reports import review_table

        rows = _table_rows(findings, read)
        sheet = review_table.finding_rows(rows, review_table.Earlier(path))
        tables.write_rows(sheet, path, is_for_an_editor=True)
    else:
        values = [_sarif(findings)] if ending == ".sarif" else map(as_record, findings)
        with replacing(path) as scratch:
            lines = (json.dumps(value, ensure_ascii=False) + "\n" for value in values)
            scratch.write_bytes("".join(lines).encode(errors="backslashreplace"))


def as_record(finding: Finding) -> dict[str, Any]:
    record = {
        "file": finding.path.as_posix(),
        "line": finding.line,
        "id": finding.segment.id,
        "language": finding.segment.details.language,
        "rule": finding.rule,
        "level": "note" if finding.is_note else "error",
        "message": finding.message,
        "source": finding.shown.source,
        "translation": finding.shown.translation,
    }
    return (
        record
        if finding.probability is None
        else record | {"error_probability": finding.probability, "spans": finding.spans}
    )


def _sarif(findings: Sequence[Finding]) -> dict[str, Any]:
    uri = functools.cache(_uri)

    def result(finding: Finding) -> dict[str, Any]:
        path, segment = finding.path, finding.segment
        text = f"{finding.message}\nSource: {finding.shown.source}\nTranslation: {finding.shown.translation}"
        digest = hashlib.sha256(json.dumps([segment.id, segment.source, segment.translation]).encode())
        return {
            "ruleId": finding.rule,
            "level": "note" if finding.is_note else "error",
            # In SARIF's plain text, square brackets make links and braces stand for arguments.
            "message": {"text": re.sub("[{}]", r"\g<0>\g<0>", re.sub(r"[\[\]\\]", r"\\\g<0>", text))},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": uri(path)},
                        "region": {"startLine": finding.line},
                    }
                }
            ],
            "partialFingerprints": {"text/v1": digest.hexdigest()[:32]},
        }

    rules = [{"id": name, "shortDescription": {"text": rule.description}} for name, rule in RULES.items()]
    run = {"tool": {"driver": {"name": "postedit", "rules": rules}}, "results": list(map(result, findings))}
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _uri(path: Path) -> str:
    """Code scanning wants a path from the top of the clone, wherever the command ran."""
    whole = path_patterns.whole(path)
    if top := path_patterns.clone_of(whole.parent):
        path = whole.relative_to(top)
    if path.is_absolute():
        return path.as_uri()
    return urllib.parse.quote(path.as_posix(), errors="surrogateescape")


def _page_row(findings: Sequence[Finding]) -> dict[str, Any]:
    from postedit.reports.texts import marked_text

    first = _leading(findings)
    details = first.segment.details
    row: dict[str, Any] = {
        "place": f"{first.path}:{first.line}",
        "language": details.language,
        "note": details.note,
        "findings": [{"rule": one.rule, "message": one.message, "is_note": one.is_note} for one in findings],
    }
    for side in ("source", "translation"):
        marked = marks.span_marks(first.spans, side)
        row[side] = marked_text(getattr(first.shown, side), marked, details.formats)
    return row


def _table_rows(
    findings: Sequence[Finding], read: Mapping[Path, Sequence[Segment]]
) -> Iterator[tuple[Segment, dict[str, Any]]]:
    """A plural form that is missing gets a row too, in which to type it."""
    absent = functools.cache(lambda path: _absent_forms(read[path]))
    for own in _by_string(findings):
        first = _leading(own)
        details = first.segment.details
        place = {"file": first.path.as_posix(), "line": first.line}
        place |= {"language": details.language, "note": details.note}
        said = {
            "findings": "; ".join(f"{finding.rule}: {finding.message}" for finding in own),
            "error_probability": first.probability,
            "spans": marks.sentences(marks.span_lists(first.shown, first.spans)),
        }
        yield first.segment, place | said
        if any(finding.rule == "plural" for finding in own):
            yield from ((form, place) for form in absent(first.path).get(id(first.segment), ()))


def _absent_forms(segments: Sequence[Segment]) -> dict[int, list[Segment]]:
    """Maps the identity of the form that lists a plural's missing ones to the segments of those."""
    found: dict[int, list[Segment]] = {}
    forms: list[Segment] = []
    for segment in segments:
        plural = segment.details.plural
        if plural and (plural.missing or plural.rare):
            forms = found.setdefault(id(segment), [])
        elif plural and plural.absent:
            forms.append(segment)
    return found


def _by_string(findings: Sequence[Finding]) -> Iterator[list[Finding]]:
    groups = collections.defaultdict(list)
    for finding in findings:
        groups[id(finding.segment)].append(finding)
    return iter(groups.values())


def _leading(findings: Sequence[Finding]) -> Finding:
    """The tagger's finding has the spans."""
    return max(findings, key=lambda finding: finding.probability or 0)


def _coloured(text: str, kind: str) -> str:
    text = _visible(text)
    return (
        f"\x1b[{_COLOURS[kind]}m{text}\x1b[0m"
        if sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        else text
    )


def _visible(text: str) -> str:
    """Spells out control characters, so that no text can move the cursor or start a CI command."""
    return re.sub("[\0-\x1f\x7f-\x9f\u2028\u2029]", lambda sign: ascii(sign[0])[1:-1], text)
