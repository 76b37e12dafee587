"""The tree of one sentence's versions, as it grows from a log of changes."""

import dataclasses
from typing import NamedTuple


class Credit(NamedTuple):
    worker: str = ""
    origin: str = ""
    timestamp: str = ""


class Version(NamedTuple):
    text: str
    parent: int  # -1 for a root
    credit: Credit


@dataclasses.dataclass
class History:
    source: str
    document: str
    unit: str
    versions: list[Version] = dataclasses.field(default_factory=list)
    current: int = -1
    _latest: dict[str, int] = dataclasses.field(default_factory=dict)

    def edit(self, text: str, credit: Credit) -> None:
        """Changes the current text. A change that leaves it as it was, or empties it, is no version."""
        if self.current < 0 or self.versions[self.current].text != text:
            self.current = self.add(text, self.current, credit)

    def reach(self, text: str, credit: Credit = Credit()) -> None:  # noqa: B008
        """Makes `text` current: its latest version, or else a new one, as when the log has a gap."""
        if text in self._latest and (self.current < 0 or self.versions[self.current].text != text):
            self.current = self._latest[text]
        self.edit(text, credit)

    def add(self, text: str, parent: int, credit: Credit) -> int:
        """Adds a version without making it current, as a suggestion does."""
        if not text.strip():
            return -1
        self._latest[text] = len(self.versions)
        self.versions.append(Version(text, parent, credit))
        return len(self.versions) - 1
