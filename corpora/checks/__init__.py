"""Plain checks, which need no model. Each rule is a file, and docs/check.md lists them."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from corpora.checks import (
    address,
    empty,
    language,
    length,
    number,
    placeholder,
    plural,
    untranslated,
    variants,
    whitespace,
)
from corpora.segments import Segment

Rule = Callable[[Segment], Iterable[str]]

# These read a whole message, and the others each text that its choices can give.
_OF_A_MESSAGE: dict[str, Rule] = {
    "plural": plural.faults,
    "length": length.faults,
    "whitespace": whitespace.faults,
}
_OF_A_TEXT: dict[str, Rule] = {
    "untranslated": untranslated.faults,
    "placeholder": placeholder.faults,
    "number": number.faults,
    "address": address.faults,
    "language": language.faults,
}
_MOST_REPORTED = 10


class Fault(NamedTuple):
    rule: str
    # It reads on from the rule's name, and may be empty.
    message: str

    @property
    def text(self) -> str:
        return f"{self.rule} {self.message}".strip()


def faults(segment: Segment) -> list[Fault]:
    if empty.is_empty(segment):
        return [Fault("empty", "")]
    return list(dict.fromkeys(_faults(segment)))[:_MOST_REPORTED]


def failed_checks(segment: Segment) -> list[str]:
    """Returns the `checks` of a record, such as `untranslated` and `placeholder %s is missing`."""
    return [fault.text for fault in faults(segment)]


def _faults(segment: Segment) -> Iterator[Fault]:
    texts, broken, missing_forms = variants.variants(segment)
    for message in broken:
        yield Fault("placeholder", message)
    for form in missing_forms:
        yield Fault("plural", plural.missing(form))
    for rules, judged in ((_OF_A_TEXT, texts), (_OF_A_MESSAGE, [segment])):
        for one in judged:
            for name, rule in rules.items():
                for message in rule(one):
                    yield Fault(name, message)
