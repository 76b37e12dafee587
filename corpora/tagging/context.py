"""Spells what a project says of a string as further words of its source, for a tagger that has learned them.

The tagger so needs no new input: without a context, the source is as it was.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

# Opens each part. It is a piece of its own in LaBSE, and all but unknown in real text.
MARK = "⁞"
_KEY_WORDS, _NOTE_WORDS, _CHARACTERS = 6, 18, 140


class Context(NamedTuple):
    key: str = ""
    # The developer's, for the translator.
    note: str = ""
    # The same string in other languages.
    others: Sequence[str] = ()


def with_context(source: str, context: Context) -> str:
    """The source stays a prefix, so that offsets into it hold. A key's last words say the most."""
    # In a .resw file, the name of a XAML property follows.
    name = context.key.partition("[using:")[0]
    key = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)[-_KEY_WORDS:]
    parts = [" ".join(key).lower(), " ".join(context.note.split()[:_NOTE_WORDS]), *context.others]
    return source + "".join(f" {MARK} {part[:_CHARACTERS]}" for part in parts if part.strip())
