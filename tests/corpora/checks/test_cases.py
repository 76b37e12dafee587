import csv
from pathlib import Path

import pytest

from corpora.checks import failed_checks
from corpora.segments import Segment
from corpora.tagging.reading import read_corpus

CASES = Path(__file__).parents[2] / "cases/checks"
PAIRS = list(csv.DictReader((CASES / "pairs.csv").open(encoding="utf-8", newline="")))


@pytest.mark.parametrize("row", PAIRS, ids=[row["kind"] for row in PAIRS])
def test_a_pair_fails_its_rule_and_no_other(row):
    failed = failed_checks(Segment("1", row["source"], row["translation"]))
    assert {check.split()[0] for check in failed} == set(row["rule"].split()), failed


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("gate.po", [*["placeholder"] * 4, "", "", "length"]),
        ("po-no-c-format.po", [""]),
        ("po-singular-loses-name.po", ["placeholder", "", "placeholder", ""]),
        ("po-russian-singular-with-1.po", ["", "", "", "placeholder", "", ""]),
        ("angular-icu.xlf", ["", "", "placeholder"]),
        ("xliff-plural-forms-drop-count.xliff", [""] * 5),
        ("xliff-en-gb-copy.xlf", [""]),
        ("xliff-tags-only-target.sdlxliff", ["empty"]),
        ("phrase.mxliff", ["placeholder", "", "placeholder", "placeholder"]),
    ],
)
def test_each_segment_of_a_file_fails_its_rule_or_none(name, rules):
    found = [failed_checks(segment) for segment in read_corpus(CASES / name).segments]
    assert [" ".join(sorted({check.split()[0] for check in failed})) for failed in found] == rules


def test_placeholders_are_read_by_the_syntax_that_an_entry_declares():
    segments = read_corpus(CASES / "formats.po").segments
    assert {s.id.partition(":")[0]: failed for s in segments if (failed := failed_checks(s))} == {
        "swap": ["placeholder %d and %s are in the wrong order; number them to swap them"],
        "added": ["placeholder %s was added"],
        "star": ["placeholder %.*s is missing"],
        "lengths": [f"placeholder {text} is missing" for text in ("%hu", "%p", "%jd")],
        "pri": ["placeholder %<PRIu64> is missing"],
        "qt": ["placeholder %L1 is missing", "placeholder %n is missing"],
        "sh": ["placeholder $file is missing"],
        "One file was deleted[0]": ["placeholder %(n)d is missing"],
        "Read <0>the terms</0> first": ["placeholder <0>…</0> is missing"],
        "Due {when, date, short}": ["placeholder {when, date, short} is missing"],
    }
