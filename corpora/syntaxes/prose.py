"""The part of a text that people read as language."""

import re

from corpora.syntaxes import markup, named, patterns

_SIGN_OF_CODE = re.compile(r"[<{%&$@]")
_CODE = re.compile(
    "|".join(
        [
            patterns.URL,
            patterns.EMAIL,
            patterns.ENTITY,
            r"%(?:\d+\$|\(\w+\))[^A-Za-z@]{0,8}[A-Za-z@]+|%[-+#0]*\d*(?:\.\d+)?l*[sdfu@]",
        ]
    ),
    re.ASCII,
)


def prose(text: str) -> str:
    """Returns the text with spaces in the place of its tags, placeholders and addresses."""
    if not _SIGN_OF_CODE.search(text) and "://" not in text and "www." not in text:
        return text
    return _CODE.sub(" ", named.guessed(markup.without_tags(text))[1].replace("{}", " "))
