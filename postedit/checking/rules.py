"""The rules as one project has set them, and what they find."""

import dataclasses
import fnmatch
import functools
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from configs.limits import LIKELY_WRONG
from corpora import languages
from corpora.checks import RULES, Fault, StringRules
from corpora.checks.rule import Level, Note, Rule, Scope
from corpora.checks.terms import NO_TERMS, Terms
from corpora.checks.variants import variants
from corpora.localisation import path_patterns
from corpora.segments import Catalogue, Segment
from corpora.syntaxes.prose import prose
from postedit.checking.findings import Finding
from postedit.checking.scores import Texts, Verdict
from postedit.checking.settings_file import Ignored

_WORD = re.compile(r"[^\W\d_]{2}|[^\W\d\0-\u2fff]")
_STATES = [(rule.name, rule.bound(NO_TERMS)) for rule in RULES.values() if rule.level is Level.UNFINISHED]


@dataclasses.dataclass(frozen=True)
class Rules:
    skipped: Collection[str] = ()
    # The rules whose notes are to be findings.
    failing: Collection[str] = ()
    terms: Terms = NO_TERMS
    error_threshold: float = LIKELY_WRONG
    ignored: Sequence[Ignored] = ()
    # The folder within which the paths of `ignored` count.
    root: Path | None = None

    @property
    def reads_the_project(self) -> bool:
        return bool(self._running(Scope.PROJECT))

    def findings(self, catalogues: Sequence[Catalogue]) -> list[Finding]:
        """Returns all that the plain rules find, of every scope."""
        found = [finding for catalogue in catalogues for finding in self.file_findings(catalogue)]
        return [*found, *self.project_findings(catalogues)]

    def plain_findings(self, path: Path, segment: Segment) -> list[Finding]:
        """Returns those of the rules that judge a string by itself."""
        return self._string_findings(path, segment, state_of(segment))

    def _string_findings(self, path: Path, segment: Segment, state: str) -> list[Finding]:
        if not state:
            faults = self._of_a_string.faults(segment)
        elif state in self.skipped or (segment.details.plural and segment.details.plural.absent):
            # The rule `plural` reports a form that is missing.
            faults = []
        else:
            faults = [Fault(state, "")]
        return self._heeded(self.finding(path, segment, *fault) for fault in faults) if faults else []

    def file_findings(self, catalogue: Catalogue) -> list[Finding]:
        """Returns those of each string of a file, and of the file as a whole."""
        path, found, segments = catalogue.path, [], []
        for segment in catalogue.segments:
            state = state_of(segment)
            found += self._string_findings(path, segment, state)
            if not state:
                segments.append(segment)
        finished = catalogue._replace(segments=segments)
        found = self._with_excuses(found, finished)
        for rule in self._running(Scope.FILE):
            faults = rule.bound(self.terms)(finished)
            found += self._heeded(self.finding(path, segment, rule.name, text) for segment, text in faults)
        return found

    def project_findings(self, catalogues: Iterable[Catalogue]) -> list[Finding]:
        if not (running := self._running(Scope.PROJECT)):
            return []
        finished = list(map(_finished, catalogues))
        return self._heeded(
            self.finding(path, segment, rule.name, text)
            for rule in running
            for path, segment, text in rule.bound(self.terms)(finished)
        )

    def meaning(self, path: Path, segment: Segment, verdicts: dict[Texts, Verdict]) -> Finding | None:
        """Returns the verdict on a segment's worst variant, as a note if it is below the threshold."""
        judged = [(verdicts[one.source, one.translation], one) for one in to_judge(segment)]
        if not judged or self._ignores(path, segment, "meaning"):
            return None
        (probability, spans), worst = max(judged, key=lambda both: both[0].probability)
        is_note = probability < self.error_threshold
        return Finding(
            path, segment, "meaning", f"likely wrong ({probability:.2f})", is_note, probability, spans, worst
        )

    def finding(self, path: Path, segment: Segment, rule: str, message: str) -> Finding:
        is_slight = RULES[rule].level is not Level.ERROR or isinstance(message, Note)
        text = str(message) or RULES[rule].description
        return Finding(path, segment, rule, text, is_slight and rule not in self.failing)

    def _with_excuses(self, findings: list[Finding], catalogue: Catalogue) -> list[Finding]:
        excuses = {
            name: excuse(catalogue)
            for name in {finding.rule for finding in findings}
            if (excuse := RULES[name].excuse) and name not in self.failing
        }
        return [
            one._replace(is_note=True) if one.rule in excuses and excuses[one.rule](one.segment) else one
            for one in findings
        ]

    def _heeded(self, findings: Iterable[Finding]) -> list[Finding]:
        return [one for one in findings if not self._ignores(one.path, one.segment, one.rule)]

    def _ignores(self, path: Path, segment: Segment, rule: str) -> bool:
        return any(
            rule in one.rules
            and (not one.key or one.key == segment.id or fnmatch.fnmatchcase(segment.id, one.key))
            and (not one.path or path_patterns.matches(path, one.path, self.root))
            for one in self.ignored
        )

    @functools.cached_property
    def _of_a_string(self) -> StringRules:
        return StringRules(self._running(Scope.TEXT, Scope.STRING), self.terms)

    def _running(self, *scopes: Scope) -> list[Rule]:
        own = (rule for rule in RULES.values() if rule.scope in scopes and rule.check)
        return [rule for rule in own if rule.name not in self.skipped]


def state_of(segment: Segment) -> str:
    """Returns the rule by which a string is unfinished, if it is."""
    for name, check in _STATES:
        for _ in check(segment):
            return name
    return ""


def _finished(catalogue: Catalogue) -> Catalogue:
    return catalogue._replace(segments=[segment for segment in catalogue.segments if not state_of(segment)])


def to_judge(segment: Segment) -> list[Segment]:
    """Returns the texts of a segment that the tagger is asked about."""
    language, source_language = segment.details.language, segment.details.source_language or "en"
    if state_of(segment) or (language and languages.base(language) == languages.base(source_language)):
        return []
    return [one for one in variants(segment).segments if _has_meaning(one) and not _spells_its_count_out(one)]


def _has_meaning(segment: Segment) -> bool:
    """A copy is for the rule `untranslated` to decide, and a date format such as `j/n/Y` has no words."""
    is_copy = segment.translation.casefold().split() == segment.source.casefold().split()
    return not is_copy and bool(_WORD.search(prose(segment.source, segment.details.formats)))


def _spells_its_count_out(segment: Segment) -> bool:
    """A form for 0 or 2 has no source of its own, and says in words what the source leaves to its count."""
    plural = segment.details.plural
    if not plural or not plural.single:
        return False
    return any(segment.translation.count(sign) < segment.source.count(sign) for sign in "%{")
