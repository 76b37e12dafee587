"""vue-i18n's messages, as its compiler reads them since version 9."""

import re
from collections.abc import Iterator

from corpora.syntaxes import bars
from corpora.syntaxes.grammar import Broken, Code, Grammar, Role, code_at, excerpt, syntax_at

_NAME = r"[A-Za-z_][\w$-]*+|-?\d++"
_LITERAL = r"'(?:\\[\\']|\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{6}|[^'\\\n])*+'"
_BRACES = rf"\{{[ \n]*+(?:(?P<name>{_NAME})|{_LITERAL})[ \n]*+\}}"
_LINK = rf"@(?:\.[A-Za-z_][\w$]*+)?:(?P<key>\{{ *+(?:{_NAME}|{_LITERAL}) *+\}}|(?![.:\n])[^ {{}}@|()]++)"
_CODE = re.compile(rf"\\[\\{{}}@|]|{_BRACES}|{_LINK}|[{{}}@|]", re.ASCII)
# The program gives a plural its count under both names.
_COUNTS = ("count", "n")


def _codes(text: str, source: str) -> list[Code]:
    codes, form_start = [], 0
    for found in _CODE.finditer(text):
        if found[0] == "{":
            raise Broken(
                f"{excerpt(text, found.start())} is no valid placeholder; write {{'{{'}} for a brace"
            )
        if found[0] == "}":
            raise Broken("} closes nothing; write {'}'} for a brace")
        if found[0] == "@":
            raise Broken("@ starts a link to another message; write {'@'}")
        if found[0] == "|":
            _require_text(text[form_start : found.start()])
            form_start = found.end()
        if name := found["name"]:
            is_count = name in _COUNTS and "|" in source
            codes.append(code_at(found, "count" if is_count else name))
        elif found["key"]:
            key = found["key"].strip("{' }")
            codes.append(code_at(found, f"@:{key}", role=Role.REFERENCE))
        else:
            codes.append(syntax_at(found))
    if form_start:
        _require_text(text[form_start:])
    return codes


def _require_text(form: str) -> None:
    if not form.strip(" \n"):
        raise Broken("| has an empty plural form beside it; write {'|'} for a bar")


def _faults(text: str, source: str) -> Iterator[str]:
    ours, theirs = _codes(text, source), _codes(source, source)
    # A translation may need forms where the source does not, if there is a count to choose by.
    if any(map(bars.is_bar, ours)) and not any(bars.is_bar(code) or code.key for code in theirs):
        yield "| separates plural forms, so only a part is shown; write {'|'}"
    yield from bars.faults(text, ours, theirs, _COUNTS)


GRAMMAR = Grammar(_codes, settles="{@", signs="@|\\", faults=_faults, counts=("count",))
