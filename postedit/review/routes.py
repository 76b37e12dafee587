"""What a list of routes is made of. Nothing is reachable unless such a list names it."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple


class Page(NamedTuple):
    """It is made of the templates `name`.html and `name`.js. A role's first page is its home."""

    name: str
    title: str
    roles: Collection[str]


class Action(NamedTuple):
    """A POST to api/`name` calls `method` of `desk(session, the person's name)`.

    The request's JSON object gives the arguments, which are checked against the method's annotations.
    """

    name: str
    desk: type
    method: Callable[..., Any]
    roles: Collection[str]
