"""The messages of a browser extension."""

import re

from corpora.syntaxes.grammar import Code, Grammar, code_at, syntax_at

_CODE = re.compile(r"\$(?:([\w@]+)\$|([1-9])|\$+(?![\w@]+\$))", re.ASCII)


def _codes(text: str, _source: str) -> list[Code]:
    codes = []
    for found in _CODE.finditer(text):
        name = found[1] or found[2]
        codes.append(code_at(found, f"${name.lower()}") if name else syntax_at(found))
    return codes


GRAMMAR = Grammar(_codes, settles="$")
