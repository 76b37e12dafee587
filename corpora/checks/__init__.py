"""Plain checks, which need no model. Each rule is a file, and a line of `table.py`."""

from collections.abc import Iterable

from corpora.checks import empty, variants
from corpora.checks.rule import Fault, Level, Note, Rule, Scope
from corpora.checks.table import RULES
from corpora.checks.terms import NO_TERMS, Terms
from corpora.segments import Segment

__all__ = ["RECORD_CHECKS", "RULES", "Fault", "StringRules", "failed_checks", "faults"]

_MOST_REPORTED = 10


class StringRules:
    """Those of some rules that judge one finished string by itself."""

    def __init__(self, rules: Iterable[Rule], terms: Terms = NO_TERMS) -> None:
        own = [rule for rule in rules if rule.level is not Level.UNFINISHED]
        self._of_a_text = [(rule.name, rule.bound(terms)) for rule in own if rule.scope is Scope.TEXT]
        self._of_a_string = [(rule.name, rule.bound(terms)) for rule in own if rule.scope is Scope.STRING]
        self.names = [name for name, _ in (*self._of_a_text, *self._of_a_string)]

    def faults(self, segment: Segment) -> list[Fault]:
        texts, found = variants.variants(segment)
        for checks, judged in ((self._of_a_text, texts), (self._of_a_string, [segment])):
            for one in judged:
                for name, check in checks:
                    for message in check(one):
                        found.append(Fault(name, message))
        found = [fault for fault in dict.fromkeys(found) if fault.rule in self.names]
        if len(found) > 1 and segment.translation == segment.source:
            # That a copy also lacks its language's plural forms is the same fault.
            return [fault for fault in found if fault.rule == "untranslated"] or found
        return found


_OF_A_RECORD = StringRules(rule for rule in RULES.values() if rule.level is Level.ERROR)
RECORD_CHECKS = ("empty", *_OF_A_RECORD.names)
"""The rules that `faults` applies."""


def faults(segment: Segment) -> list[Fault]:
    """Returns what keeps a translation from shipping, whatever its project. Notes are left out."""
    if empty.is_empty(segment):
        return [Fault("empty", "")]
    found = _OF_A_RECORD.faults(segment)
    return [fault for fault in found if not isinstance(fault.message, Note)][:_MOST_REPORTED]


def failed_checks(segment: Segment) -> list[str]:
    """Returns the `checks` of a record, such as `untranslated` and `placeholder %s is missing`."""
    return [fault.text for fault in faults(segment)]
