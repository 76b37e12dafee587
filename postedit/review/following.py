"""Keeps the store up to date with the files and the baseline. Nothing that people did is ever taken out."""

import collections
import contextlib
import dataclasses
import functools
import json
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from configs.errors import UserError
from corpora.segments import Catalogue, Segment
from postedit.checking.findings import Finding
from postedit.checking.settings import Project
from postedit.review import queries, reading, successors
from postedit.review.accepting import Acceptance, Fault, as_faults
from postedit.review.store import Store
from postedit.review.strings import Strings

# Pages are answered between two transactions.
_AT_ONCE = 200
_BASELINE = "the baseline"
# A string's id, source and translation.
_Texts = tuple[str, str, str]
_Item = TypeVar("_Item")


@dataclasses.dataclass
class _File:
    """A file as it was last read."""

    path: Path
    inputs: Sequence[Path] = ()
    stamp: reading.Stamp | None = None
    # None while it cannot be read.
    catalogue: Catalogue | None = None
    # For a string's id, source and repeat: its number in the store, and all that the store was told of it.
    told: dict[tuple[str, str, int], tuple[int, object]] = dataclasses.field(default_factory=dict)
    numbers: list[int] = dataclasses.field(default_factory=list)

    @property
    def has_changed(self) -> bool:
        return reading.stamp(self.inputs) != self.stamp


class Follower:
    def __init__(
        self,
        home: Store,
        project: Project,
        find_files: Callable[[], Sequence[Path]],
        problems: dict[str, str],
    ) -> None:
        """`find_files` searches the PATHs again. What goes wrong stands in `problems` while it lasts."""
        self._store, self._project, self._find_files, self._problems = home, project, find_files, problems
        self._files = {home.name_of(path): _File(path) for path in project.files}
        self._turn = threading.RLock()
        self._baseline = Acceptance(home, project.baseline)
        self._has_news = True
        self._stranded: set[int] = set()
        with self.strings() as strings:
            strings.forget_judgements()
            for name in set(queries.listed_values(strings.database, "file")) - self._files.keys():
                strings.unlist(name)

    def follow(self) -> bool:
        """Takes in whatever has changed, and returns whether anything had."""
        changed = [name for name, file in self._files.items() if file.has_changed]
        if any(self._files[name].stamp and not self._files[name].path.exists() for name in changed):
            changed += self._new_files()
        if changed:
            self._follow_renaming(changed)
        for name in changed:
            self.refresh(name)
        self._follow_baseline()
        has_news, self._has_news = self._has_news, False
        self._place_edits(has_news)
        if has_news:
            self._follow_project()
        return has_news

    def refresh(self, name: str, always: bool = False) -> None:
        """Reads a file again if it has changed, or `always`, since a coarse clock can hide a change."""
        if not (file := self._files.get(name)) or not (always or file.has_changed):
            return
        with self._turn:
            inputs = [file.path]
            stamp = reading.stamp(inputs)
            try:
                inputs = list(
                    dict.fromkeys([*reading.inputs_of(file.path, self._project.reading), *file.inputs])
                )
                stamp = reading.stamp(inputs)
                self._take_in(name, file, reading.read(file.path, self._project))
                self._problems.pop(name, None)
            except (UserError, OSError) as error:
                self._problems[name] = str(error)
                file.catalogue, file.told, file.numbers = None, {}, []
                with self.strings() as strings:
                    strings.unlist(name)
            file.inputs, file.stamp = inputs, stamp
            self._has_news = True

    @contextlib.contextmanager
    def strings(self) -> Iterator[Strings]:
        with self._store.transaction() as database:
            yield Strings(database, self._baseline)

    def _follow_baseline(self) -> None:
        with self.strings() as strings:
            outdated = self._baseline.outdated(strings.database)
        if self._baseline.problem:
            self._problems[_BASELINE] = self._baseline.problem
        else:
            self._problems.pop(_BASELINE, None)
        for part in _in_parts(outdated):
            with self.strings() as strings:
                for number in part:
                    strings.assess(number)

    def _take_in(self, name: str, file: _File, content: reading.Content) -> None:
        segments = content.catalogue.segments
        faults = _by_string(self._project.rules.file_findings(content.catalogue))
        repeats, told = collections.Counter[tuple[str, str]](), {}
        for places in _in_parts(range(len(segments))):
            with self.strings() as strings:
                for place in places:
                    segment = segments[place]
                    key = (segment.id, segment.source, repeats[segment.id, segment.source])
                    repeats[segment.id, segment.source] += 1
                    own = faults.get(_texts(segment), [])
                    number, known = file.told.get(key, (0, None))
                    facts = (segment.translation, segment.details, own)
                    if content.histories or facts != known:
                        number = strings.enlist(name, segment, key[2])
                        if content.histories:
                            version = reading.add_history(strings.database, number, content.histories[place])
                        else:
                            version = strings.version_in_file(number, segment.translation)
                        strings.hold(number, version, segment, own)
                    told[key] = number, facts
        file.catalogue, file.told = content.catalogue, told
        file.numbers = [number for number, _ in told.values()]
        with self.strings() as strings:
            strings.unlist(name, but=set(file.numbers))

    def _new_files(self) -> list[str]:
        """A file that has gone may be elsewhere below the PATHs by now."""
        try:
            found = {self._store.name_of(path): path for path in self._find_files()}
        except (UserError, OSError):
            return []
        new = {name: _File(path) for name, path in found.items() if name not in self._files}
        self._files = self._files | new
        return list(new)

    def _follow_renaming(self, changed: Sequence[str]) -> None:
        with self.strings() as strings:
            known = queries.all_files(strings.database)
        new = [name for name in changed if name not in known]
        if not new or not (gone := [name for name in known if not self._store.file(name).exists()]):
            return
        contents = {}
        for name in new:
            with contextlib.suppress(UserError, OSError):
                contents[name] = reading.read(self._files[name].path, self._project).catalogue.segments
        with self._turn, self.strings() as strings:
            rows = {name: queries.of_file(strings.database, name) for name in gone}
            for name, new_name in successors.renamed_files(rows, contents).items():
                strings.rename(name, new_name)
                if name in self._files:
                    self._files[name].told = {}

    def _place_edits(self, has_news: bool) -> None:
        """Shows each edit whose string is gone beside the string that took its place, if one did."""
        with self._turn, self.strings() as strings:
            stranded = [row for row in queries.edits(strings.database) if not row["listed"]]
            neighbours = functools.cache(functools.partial(queries.of_file, strings.database))
            for row in stranded:
                if not has_news and row["id"] in self._stranded:
                    continue
                found = strings[row["home"]]
                if not found["listed"] and self._store.file(row["file"]).exists():
                    found = successors.successor(row, neighbours(row["file"])) or found
                elif not found["listed"] and len(namesakes := queries.namesakes(strings.database, row)) == 1:
                    found = namesakes[0]
                found = strings[found["id"]]
                if found["listed"] and (found["state"] == "open" or not found["decision"]):
                    strings.hand_over(row["id"], found["id"])
            self._stranded = {row["id"] for row in stranded}

    def _follow_project(self) -> None:
        """Some rules compare a string with those of every file."""
        read = {name: file.catalogue for name, file in self._files.items() if file.catalogue}
        found = collections.defaultdict(list)
        for finding in self._project.rules.project_findings(list(read.values())):
            found[finding.path].append(finding)
        for name, catalogue in read.items():
            faults = _by_string(found[catalogue.path])
            with self._turn:
                if self._files[name].catalogue is catalogue:
                    self._keep_project_faults(
                        name, [faults.get(_texts(one), []) for one in catalogue.segments]
                    )

    def _keep_project_faults(self, name: str, faults: Sequence[list[Fault]]) -> None:
        with self.strings() as strings:
            known = queries.project_faults(strings.database, name)
        pairs = zip(self._files[name].numbers, faults, strict=True)
        changed = [(number, own) for number, own in pairs if json.loads(known[number]) != own]
        for part in _in_parts(changed):
            with self.strings() as strings:
                for number, own in part:
                    strings.set_project_faults(number, own)


def _texts(segment: Segment) -> _Texts:
    return segment.id, segment.source, segment.translation


def _by_string(findings: Iterable[Finding]) -> dict[_Texts, list[Fault]]:
    found: dict[_Texts, list[Fault]] = {}
    for finding in findings:
        own = found.setdefault(_texts(finding.segment), [])
        own += [fault for fault in as_faults([finding]) if fault not in own]
    return found


def _in_parts(items: Sequence[_Item]) -> Iterator[Sequence[_Item]]:
    for start in range(0, len(items), _AT_ONCE):
        yield items[start : start + _AT_ONCE]
