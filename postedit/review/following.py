"""Keeps the store up to date with the files and the baseline. Nothing that people did is ever taken out."""

import collections
import contextlib
import dataclasses
import json
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from configs.errors import UserError
from corpora import files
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
_Told = dict[tuple[str, str, int], tuple[int, object]]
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
    told: _Told = dataclasses.field(default_factory=dict)
    numbers: list[int] = dataclasses.field(default_factory=list)

    @property
    def languages(self) -> set[str]:
        return {segment.details.language for segment in self.catalogue.segments} if self.catalogue else set()

    def of_language(self, language: str) -> dict[int, Segment]:
        pairs = zip(self.numbers, self.catalogue.segments if self.catalogue else (), strict=True)
        return {number: segment for number, segment in pairs if segment.details.language == language}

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
        self._uncompared: set[str] = set()
        self._missing: set[str] = set()
        with self.strings() as strings:
            strings.forget_judgements()
            for name in set(queries.listed_values(strings.database, "file")) - self._files.keys():
                strings.unlist(name)

    def follow(self) -> bool:
        """Takes in whatever has changed, and returns whether anything had."""
        changed = [name for name, file in self._files.items() if file.has_changed]
        missing = {name for name, file in self._files.items() if not files.stamp(file.path)}
        if missing - self._missing:
            changed += self._new_files()
        self._missing = missing
        if changed:
            self._follow_renaming(changed)
        for name in changed:
            self.refresh(name)
        self._follow_baseline()
        has_news, self._has_news = self._has_news, False
        self._place_edits(has_news)
        return has_news

    def refresh(self, name: str, always: bool = False) -> None:
        """Reads a file again if it has changed, or `always`, since a coarse clock can hide a change."""
        if not (file := self._files.get(name)) or not (always or file.has_changed):
            return
        with self._turn:
            if name not in self._files:
                return
            self._uncompared |= file.languages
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
            self._uncompared |= file.languages
            self._has_news = True

    def compare(self) -> bool:
        """Runs the rules that compare strings of several files, for one language that needs it."""
        with self._turn:
            if not self._uncompared:
                return False
            language = min(self._uncompared)
            self._uncompared.remove(language)
            own = {name: file.of_language(language) for name, file in self._files.items()}
        catalogues = [
            Catalogue(self._files[name].path, list(own[name].values())) for name in own if own[name]
        ]
        found = collections.defaultdict(list)
        for finding in self._project.rules.project_findings(catalogues):
            found[finding.path].append(finding)
        with self._turn:
            if language in self._uncompared:
                return True
            for name, segments in own.items():
                faults = _by_string(found[self._files[name].path])
                self._keep_project_faults({n: faults.get(_texts(one), []) for n, one in segments.items()})
        return True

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
        repeats = collections.Counter[tuple[str, str]]()
        told: _Told = {}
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
                self._files = {own: file for own, file in self._files.items() if own != name}
                self._problems.pop(name, None)

    def _place_edits(self, has_news: bool) -> None:
        with self._turn, self.strings() as strings:
            stranded = [row for row in queries.edits(strings.database) if not row["listed"]]
            untried = [row for row in stranded if has_news or row["id"] not in self._stranded]
            successors.hand_over(strings, self._store, untried)
            self._stranded = {row["id"] for row in stranded}

    def _keep_project_faults(self, faults: Mapping[int, list[Fault]]) -> None:
        for part in _in_parts(list(faults)):
            with self.strings() as strings:
                known = queries.project_faults(strings.database, part)
                for number in part:
                    if json.loads(known[number]) != faults[number]:
                        strings.set_project_faults(number, faults[number])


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
