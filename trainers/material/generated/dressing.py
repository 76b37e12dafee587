"""Spells the same strings as other platforms would, so that no one syntax of placeholders is learned."""

import random
import re
from collections.abc import Sequence

from corpora.syntaxes.patterns import CODE

_SYNTAXES = (
    "{{{name}}}",
    "{{{{{name}}}}}",
    "%{n}$s",
    "%{n}",
    "{{{n}}}",
    "%@",
    "<x{n}/>",
    "%{{{name}}}",
    "${{{name}}}",
    "{{ ${name} }}",
)
_FRAMES = (
    "{}:",
    "{}…",
    "{}...",
    "{} (%d)",
    "<g1>{}</g1>",
    "<b>{}</b>",
    "{}: %s",
    "{}: {{value}}",
    "{}?",
    "{}.",
)


def dressed(strings: Sequence[str], rng: random.Random) -> list[str]:
    """Changes all of the strings in the same way, or else none of them."""
    lot = rng.random()
    if lot < 0.5 and CODE.search(strings[0]):
        syntax, numbers = rng.choice(_SYNTAXES), {}  # type: ignore[var-annotated]

        def respelled(code: re.Match[str]) -> str:
            if code[0][0] not in "%{":
                return code[0]
            name = re.search(r"[a-z_]{2,}", code[0])
            return syntax.format(
                name=name[0] if name else "value", n=numbers.setdefault(code[0], len(numbers) + 1)
            )

        return [CODE.sub(respelled, string) for string in strings]
    if lot < 0.1 and all(string[-1].isalnum() for string in strings):
        frame = rng.choice(_FRAMES)
        return [frame.format(string) for string in strings]
    if lot < 0.14 and len(strings[0].split()) <= 3:
        mark = rng.choice("&_")
        return [_with_access_key(string, mark, rng) for string in strings]
    return (
        [string.upper() for string in strings]
        if lot > 0.99 and not CODE.search(strings[0])
        else list(strings)
    )


def _with_access_key(string: str, mark: str, rng: random.Random) -> str:
    """Scripts without letters to underline add one in brackets."""
    letters = [i for i, letter in enumerate(CODE.split(string)[0]) if letter.isupper() or letter.islower()]
    if not letters:
        return f"{string}({mark}{rng.choice('ACDEFNOPRS')})"
    at = letters[0] if rng.random() < 0.6 else rng.choice(letters)
    return string[:at] + mark + string[at:]
