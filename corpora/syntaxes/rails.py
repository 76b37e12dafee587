"""The interpolation of Ruby's I18n."""

import re

from corpora.syntaxes.grammar import INTEGER, Broken, Code, Grammar, code_at, syntax_at

# A name that was translated into another script is read too, so that it can be reported whole.
# Ruby takes all up to the first such letter for the format.
_CODE = re.compile(
    r"%%|%\{(?P<name>(?u:[\w|]+))\}"
    r"|%<(?P<formatted>\w+)>(?P<format>\D{0,200}?\d*+\.?\d*+[bBdiouxXeEfgGcps])",
    re.ASCII,
)
_FORMAT = re.compile(r"[-+#0]*\d*(?:\.\d*)?[a-zA-Z]")
_KINDS = {**dict.fromkeys("diu", INTEGER), **dict.fromkeys("eEfgG", "float"), "s": ""}


def _codes(text: str, _source: str) -> list[Code]:
    codes = []
    for found in _CODE.finditer(text):
        if found["name"]:
            codes.append(code_at(found, found["name"]))
        elif not found["formatted"]:
            codes.append(syntax_at(found))
        elif _FORMAT.fullmatch(found["format"]):
            letter = found["format"][-1]
            codes.append(code_at(found, found["formatted"], _KINDS.get(letter, letter)))
        else:
            raise Broken(f"%<{found['formatted']}> is not followed by its format, such as d or s")
    return codes


GRAMMAR = Grammar(_codes, counts=("count",))
