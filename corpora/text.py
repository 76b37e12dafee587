"""What holds for any text, whichever model reads it."""

import re

from configs.limits import MAX_CHARACTERS

# The scripts that are written without spaces, as the inside of a character class for RE2 or `regex`.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
_SURROGATE = re.compile("[\ud800-\udfff]")


def text_fault(text: str) -> str | None:
    """Returns why no model can take `text`, as the end of a message, or None if it is fine."""
    if len(text) > MAX_CHARACTERS:
        return f"has {len(text):,} characters, past the limit of {MAX_CHARACTERS:,}. Split it into sentences."
    if not text.isascii() and _SURROGATE.search(text):
        return "holds half of a surrogate pair, which is not text. Remove it."
    return None
