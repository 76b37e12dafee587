"""Messages that choose among texts: ICU's plural and select, and Fluent's select expressions."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from configs.limits import MAX_NESTING
from corpora.languages import PLURAL_FORMS
from corpora.syntaxes.argument import Broken

LOOKS_LIKE_ICU = re.compile(r"\{\s*[\w.]+\s*,\s*(?:plural|select|selectordinal)\s*,")
_HEAD = re.compile(r"\{\s*([\w.]+)\s*(?:,\s*(\w+)\s*(,)?)?\s*")
_KEY = re.compile(r"\s*(?:offset\s*:\s*\d+\s*)?(=?[\w.-]+)\s*\{")
_TEXT = re.compile(r"'[{}#]+'|[^{}#']+|'")
_CHOOSING = ("plural", "select", "selectordinal")


class Choice(NamedTuple):
    name: str
    kind: str  # one of _CHOOSING
    branches: "dict[str, Message]"
    default: str = "other"


Message = list[str | Choice]
"""Simple arguments are part of the text, spelled `{name}`."""


def icu(text: str) -> Message:
    message, end = _icu_message(text, 0, "", 0)
    if end < len(text):
        raise Broken("a } closes nothing")
    return message


def _icu_message(text: str, at: int, count: str, depth: int) -> tuple[Message, int]:
    """Reads up to the end, or to a closing brace. `count` is the name that # stands for."""
    if depth > MAX_NESTING:
        raise Broken(f"choices are nested past the limit of {MAX_NESTING}")
    message: Message = []
    while at < len(text) and text[at] != "}":
        if plain := _TEXT.match(text, at):
            message.append(plain[0] if plain[0][0] != "'" else re.sub("[{}#]", " ", plain[0]))
            at = plain.end()
        elif text[at] == "#":
            message.append(f"{{{count}}}" if count else "#")
            at += 1
        else:
            part, at = _icu_argument(text, at, count, depth)
            message.append(part)
    return message, at


def _icu_argument(text: str, start: int, count: str, depth: int) -> tuple[str | Choice, int]:
    if not (head := _HEAD.match(text, start)):
        raise Broken(f"{text[start : start + 12]}… is no argument")
    name, kind, at = head[1], head[2], head.end()
    if kind not in _CHOOSING:
        if kind not in (None, "number", "date", "time", "spellout", "ordinal", "duration"):
            raise Broken(f"{kind} is no type of argument")
        if not (rest := re.compile(r"[^{}]*\}" if head[3] else r"\}").match(text, at)):
            raise Broken(f"{{{name} is not closed")
        return f"{{{name}}}", rest.end()
    branches = {}
    while head[3] and (key := _KEY.match(text, at)):
        branches[key[1]], at = _icu_message(text, key.end(), count if kind == "select" else name, depth + 1)
        at += 1
    if not (end := re.compile(r"\s*\}").match(text, at)):
        raise Broken(f"{{{name}, {kind}, …}} is not closed")
    if "other" not in branches:
        raise Broken(f"{{{name}, {kind}, …}} has no branch called other")
    if odd := [key for key in branches if kind != "select" and key not in PLURAL_FORMS and key[0] != "="]:
        raise Broken(f"{odd[0]} is no plural form")
    return Choice(name, kind, branches), end.end()


def fluent(text: str) -> Message:
    """`text` is a pattern, without the indentation that it has in its file."""
    from fluent.syntax import ast, parse

    def message(pattern: Any) -> Message:
        parts = (
            e.value if isinstance(e, ast.TextElement) else placed(e.expression) for e in pattern.elements
        )
        return list(parts)

    def placed(expression: Any) -> str | Choice:
        if isinstance(expression, ast.SelectExpression):
            keys = [
                variant.key.name if isinstance(variant.key, ast.Identifier) else f"={variant.key.value}"
                for variant in expression.variants
            ]
            branches = {
                key: message(variant.value) for key, variant in zip(keys, expression.variants, strict=True)
            }
            default = next(
                key for key, variant in zip(keys, expression.variants, strict=True) if variant.default
            )
            is_plural = all(key in PLURAL_FORMS or key[0] == "=" for key in keys)
            name = str(placed(expression.selector)).strip("{}")
            return Choice(
                name, "plural" if is_plural and name.startswith("$") else "select", branches, default
            )
        if isinstance(expression, ast.FunctionReference):
            return "".join(str(placed(argument)) for argument in expression.arguments.positional)
        if isinstance(expression, ast.Placeable):
            return placed(expression.expression)
        if isinstance(expression, ast.Literal):
            return re.sub("[{}]", " ", str(expression.parse()["value"]))
        sign = {ast.VariableReference: "$", ast.TermReference: "-"}.get(type(expression), "")
        return f"{{{sign}{expression.id.name}}}"

    try:
        [entry, *others] = parse("x =\n    " + text.replace("\n", "\n    "), with_spans=False).body
    except RecursionError:
        raise Broken("choices are nested too deeply") from None
    if others or not isinstance(entry, ast.Message) or entry.attributes:
        raise Broken("Fluent's syntax is broken")
    return message(entry.value)


def choices(message: Message) -> Iterator[Choice]:
    for part in message:
        if isinstance(part, Choice):
            yield part
            for branch in part.branches.values():
                yield from choices(branch)


def flattened(message: Message, path: dict[str, str]) -> str:
    """Returns the text that shows when each name in `path` takes that branch, and every other its default."""
    return "".join(
        part if isinstance(part, str) else flattened(_branch(part, path), path) for part in message
    )


def paths(message: Message) -> Iterator[dict[str, str]]:
    """Yields the ways to each branch, the defaults first."""
    yield {}
    for part in message:
        if isinstance(part, Choice):
            for key, branch in part.branches.items():
                yield from (
                    {part.name: key, **inner} for inner in paths(branch) if inner or key != part.default
                )


def _branch(choice: Choice, path: dict[str, str]) -> Message:
    key = path.get(choice.name, choice.default)
    same = {"one": "=1", "=1": "one", "zero": "=0", "=0": "zero"}.get(key, key)
    return next(choice.branches[own] for own in (key, same, choice.default) if own in choice.branches)
