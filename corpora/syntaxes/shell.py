"""The variables of a shell script."""

import re

from corpora.syntaxes.grammar import Code, Grammar, code_at

_CODE = re.compile(r"\$(?:\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*))", re.ASCII)


def _codes(text: str, _source: str) -> list[Code]:
    return [code_at(found, f"${found[1] or found[2]}") for found in _CODE.finditer(text)]


GRAMMAR = Grammar(_codes, settles="$")
