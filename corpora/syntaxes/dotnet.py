""".NET's composite formats, as `String.Format` reads them."""

import re

from corpora.syntaxes.grammar import Broken, Code, Grammar, code_at, excerpt, syntax_at

_CODE = re.compile(r"\{\{|\}\}|\{([0-9]{1,6}) *+(?:, *+-?[0-9]+ *+)?(?::[^{}]*+)?\}|[{}]")
_ARGUMENT = re.compile(r"\{[0-9]")


def _codes(text: str, _source: str) -> list[Code]:
    codes = []
    for found in _CODE.finditer(text):
        if found[0] == "{":
            raise Broken(f"{excerpt(text, found.start())} is no valid placeholder; write {{{{ for a brace")
        if found[0] == "}":
            raise Broken("} closes nothing; write }} for a brace")
        codes.append(code_at(found, str(int(found[1]))) if found[1] else syntax_at(found))
    return codes


GRAMMAR = Grammar(_codes, settles="{", applies=lambda source: bool(_ARGUMENT.search(source)))
