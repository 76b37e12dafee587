"""Which findings a row that is marked right accepts: those that it showed."""

import collections
import re
from collections.abc import Iterator, Sequence

from corpora.checks import RULES
from corpora.checks.rule import Scope
from corpora.corrections.matching import folded
from postedit.checking.baseline import lasting
from postedit.checking.findings import Finding

_START = re.compile(f"(?:^|; )({'|'.join(RULES)}): ")


def shown_in(cell: str) -> list[tuple[str, str]]:
    """Returns the rule and the lasting message of each finding in a table's `findings` cell."""
    parts = _START.split(cell.strip())[1:]
    return [(rule, lasting(rule, message)) for rule, message in zip(parts[::2], parts[1::2], strict=True)]


def accepted_by(cell: str | None, blank: Finding, current: Sequence[Finding]) -> Iterator[Finding]:
    """`blank` names the string, and `current` is what the plain rules find in it now."""
    if cell is None:
        # Such a row shows its two texts, and so the faults that lie in them alone.
        yield from (one for one in current if _is_of_the_text(one.rule) and not one.is_note)
        return
    unshown = {(one.rule, folded(lasting(one.rule, one.message))): one for one in current}
    unfound = collections.defaultdict(list)
    for rule, message in dict.fromkeys(shown_in(cell)):
        if finding := unshown.pop((rule, folded(message)), None):
            yield finding
        else:
            unfound[rule].append(blank._replace(rule=rule, message=message))
    for rule, shown in unfound.items():
        # The texts are unchanged, so these are the same faults in another release's words.
        reworded = [one for one in unshown.values() if one.rule == rule and not one.is_note]
        yield from reworded if _is_of_the_text(rule) and len(reworded) == len(shown) else shown


def _is_of_the_text(rule: str) -> bool:
    """A term that was added to the glossary makes a new fault in an old text."""
    return RULES[rule].scope is Scope.TEXT and rule != "glossary"
