"""Messages that choose among texts, as ICU's and Fluent's do."""

from collections.abc import Iterator
from typing import NamedTuple


class Choice(NamedTuple):
    name: str
    # "plural", "selectordinal" or "select".
    kind: str
    branches: "dict[str, Message]"
    default: str = "other"


Message = list[str | Choice]
"""Simple arguments are part of the text, spelled `{name}`."""

_SAME_COUNT = {"one": "=1", "=1": "one", "zero": "=0", "=0": "zero"}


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


def all_text(message: Message) -> str:
    """Returns the text of every branch once, with the name of each choice as an argument."""
    parts = []
    for part in message:
        if isinstance(part, str):
            parts.append(part)
        else:
            parts.append(" ".join(["", f"{{{part.name}}}", *map(all_text, part.branches.values()), ""]))
    return "".join(parts)


def paths(message: Message) -> Iterator[dict[str, str]]:
    """Yields the ways to each branch, the defaults first."""
    yield {}
    for part in message:
        if isinstance(part, str):
            continue
        for key, branch in part.branches.items():
            for inner in paths(branch):
                if inner or key != part.default:
                    yield {part.name: key, **inner}


def _branch(choice: Choice, path: dict[str, str]) -> Message:
    key = path.get(choice.name, choice.default)
    keys = (key, _SAME_COUNT.get(key, key), choice.default)
    return next(choice.branches[own] for own in keys if own in choice.branches)
