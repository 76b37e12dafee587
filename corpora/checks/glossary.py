"""A term that is not translated as the glossary requires, or that the glossary forbids."""

from collections.abc import Iterable

from corpora.checks.terms import Terms
from corpora.segments import Segment


def faults(segment: Segment, terms: Terms) -> Iterable[str]:
    return terms.glossary.faults(segment) if terms.glossary else ()
