"""A value of a tree of keys, with its place in the file."""

import dataclasses
from typing import Any


@dataclasses.dataclass(slots=True)
class Node:
    start: int
    end: int
    # A text, another plain value, or the members of a group or a list by key.
    value: Any
    is_list: bool = False
    # How the file spells a value that is not in quotation marks, such as `null`.
    spelling: str = ""
    # How the file spells its key, where a key has several spellings.
    key: str = ""
    # The earlier member of the same key, which this one hides.
    hides: "Node | None" = None
    # The members that it takes over from elsewhere, as by YAML's `<<`.
    inherited: "dict[str, Node] | None" = None
    # Whatever else its format needs to write here.
    layout: Any = None

    @property
    def is_group(self) -> bool:
        return isinstance(self.value, dict)

    @property
    def members(self) -> "dict[str, Node]":
        return self.value if isinstance(self.value, dict) else {}

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    def at(self, *keys: str) -> "Node":
        """A member that is not there is an empty node."""
        node = self
        for key in keys:
            node = node.members.get(key) or Node(0, 0, None)
        return node

    def put(self, key: str, member: "Node") -> None:
        """Of two members with one key, platforms take the later."""
        member.hides = self.value.get(key)
        self.value[key] = member
