"""A regular expression of the user's own, each match of which a translation must keep as it is."""

import functools
import math
from typing import Any

from configs.errors import UserError
from corpora.syntaxes.grammar import Code, Grammar

PREFIX = "pattern:"
MAX_LENGTH = 200
MAX_REPEAT = 1_000
# Processor time for one text.
MAX_SECONDS = 1.0


def refusal(pattern: str) -> str:
    """Returns why a pattern cannot be used, or nothing."""
    import regex

    if len(pattern) > MAX_LENGTH:
        return f"the pattern is longer than {MAX_LENGTH} characters"
    # The library unrolls counted repeats when it compiles them.
    repeats = (max(int(least), 1) for least in regex.findall(r"(?<!\\)\{\s*(\d+)", pattern))
    if math.prod(repeats) > MAX_REPEAT:
        return f"the pattern's counted repeats multiply to more than {MAX_REPEAT:,}"
    try:
        matches_nothing = regex.compile(pattern).match("", timeout=MAX_SECONDS)
    except (regex.error, TimeoutError, MemoryError) as error:
        return f"the pattern is no regular expression: {error}"
    return "the pattern matches an empty text" if matches_nothing else ""


def grammar(pattern: str) -> Grammar:
    import regex

    if reason := refusal(pattern):
        raise UserError(f"{PREFIX}{pattern}: {reason}.")
    return Grammar(functools.partial(_codes, regex.compile(pattern)), signs=None)


def _codes(pattern: Any, text: str, _source: str) -> list[Code]:
    try:
        found = list(pattern.finditer(text, timeout=MAX_SECONDS))
    except (TimeoutError, MemoryError):
        raise UserError(
            f"{PREFIX}{pattern.pattern} takes more than {MAX_SECONDS:g} s on “{text[:40]}”. "
            "Write it without a repeat inside a repeat."
        ) from None
    return [Code(match[0], match.start(), match[0]) for match in found if match[0]]
