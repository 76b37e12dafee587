"""Go's text/template, as go-i18n and Hugo use it."""

import re

from corpora.syntaxes.grammar import Broken, Code, Grammar, code_at, excerpt, syntax_at

_ACTION = re.compile(r"\{\{(?:- )?([^{}]*?)(?: -)?\}\}|\{\{")
_FIELD = re.compile(r"(?<![\w)\"])\.(?:[^\W\d]\w*(?:\.\w+)*)?")
_OPENING = ("if", "range", "with")


def _codes(text: str, _source: str) -> list[Code]:
    codes, depth = [], 0
    for action in _ACTION.finditer(text):
        words = (action[1] or "").split()
        if not words:
            raise Broken(f"{excerpt(text, action.start())} is no valid placeholder")
        depth += (words[0] in _OPENING) - (words[0] == "end")
        if depth < 0:
            raise Broken(f"{action[0]} closes nothing")
        if words[0] in (*_OPENING, "else", "end"):
            codes.append(syntax_at(action))
        elif len(words) == 1 or words[0].startswith("."):
            codes.append(code_at(action, "".join(words) if "|" in words else " ".join(words)))
        else:
            codes += [code_at(action, field) for field in _FIELD.findall(action[1]) or [" ".join(words)]]
    if depth:
        raise Broken("{{end}} is missing")
    return codes


GRAMMAR = Grammar(_codes, counts=(".Count", ".PluralCount"))
