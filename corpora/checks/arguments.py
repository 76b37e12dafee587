"""Compares the arguments of a translation with its source's, so that one fault gives one message."""

import re
from collections.abc import Iterator, Sequence

from corpora import languages
from corpora.checks.gravity import Fatal
from corpora.checks.rule import Note
from corpora.segments import Plural, Segment
from corpora.syntaxes import damage
from corpora.syntaxes.grammar import INTEGER, Code, Role, blanked
from corpora.syntaxes.reader import Reader

_WORD = re.compile(r"\w+")
_COUNT_NAME = re.compile(r"(?i)\b(?:n|num|nb|quantity|total|amount|size)\b|count|number|(?:^|_)num|num_")


def differences(segment: Segment, plural: Plural, reader: Reader, codes: Sequence[Code]) -> Iterator[str]:
    """`codes` are the translation's. A plural form is held to the general one, and may use what any has."""
    found = _arguments(codes)
    general = _arguments(reader.codes_or_guess(plural.general))
    allowed = _allowed(segment, plural, reader, general)
    kept = {code.key for code in found}
    missing = _once([code for code in _needed(segment, plural, reader, general) if code.key not in kept])
    implied = _implied(segment, plural, reader)
    added = _once([code for code in found if code.key not in allowed and code.key not in implied])
    if len(_keys(general)) == 1 and kept & implied:
        # The source's one value is the count, and the translation takes it under the platform's own name.
        missing = [code for code in missing if not code.key.isdecimal()]
    unused = [code for code in general if code.key not in kept]
    missing, added = _beyond_wildcards(missing, added, unused, segment.translation)
    sound = [(code.start, code.end) for code in found if code.key in allowed]
    rest = blanked(segment.translation, sound, "\0")
    # msgfmt refuses any difference in an entry that has a format flag.
    is_checked = "gettext" in segment.details.formats and any(not code.guessed for code in missing + added)
    for message in _lost_and_added(missing, added, rest):
        yield Fatal(message) if is_checked else message
    yield from _of_another_type(found, general, allowed)


def _arguments(codes: Sequence[Code]) -> list[Code]:
    return [code for code in codes if code.role is not Role.SYNTAX]


def _once(codes: Sequence[Code]) -> list[Code]:
    return list({code.key: code for code in codes}.values())


def _allowed(segment: Segment, plural: Plural, reader: Reader, general: list[Code]) -> dict[str, list[Code]]:
    others = []
    for text in dict.fromkeys((plural.others, segment.source)):
        if text != plural.general:
            others += _arguments(reader.codes_or_guess(text))
    known = {code.key for code in general}
    allowed: dict[str, list[Code]] = {}
    for code in general + [code for code in others if code.key not in known]:
        # msgfmt holds every form to msgid_plural.
        if code.key in known or code.guessed or "gettext" not in segment.details.formats:
            allowed.setdefault(code.key, []).append(code)
    return allowed


def _implied(segment: Segment, plural: Plural, reader: Reader) -> set[str]:
    """Returns the keys under which a plural is given its count, whether or not the source shows it."""
    if not segment.details.plural and "|" not in plural.general:
        return set()
    return {key for grammar in reader.grammars for key in grammar.counts}


def _needed(segment: Segment, plural: Plural, reader: Reader, general: list[Code]) -> list[Code]:
    if not segment.details.plural:
        return general
    formats = segment.details.formats
    own = general if segment.source == plural.general else _arguments(reader.codes_or_guess(segment.source))
    is_strict = "gettext" in formats and not all(code.guessed for code in general)
    # A singular may name its arguments differently from the plural.
    needed = own if not is_strict and _keys(own) - _keys(general) else general
    # Python's % operator fails unless it uses up a whole tuple.
    if "python" in formats and any(code.by_order and not code.guessed for code in general):
        return needed
    if plural.single:
        optional = _counts(plural, reader, own, general)
    elif _is_for_0_and_1(plural, segment.details.language):
        # It may follow a source whose singular has no count.
        singular = _singular(plural)
        own = _arguments(reader.codes_or_guess(singular)) if singular else general
        optional = _counts(plural, reader, own, general) - _keys(own)
    else:
        optional = set()
    return [code for code in needed if code.key not in optional]


def _keys(codes: Sequence[Code]) -> set[str]:
    return {code.key for code in codes}


def _is_for_0_and_1(plural: Plural, language: str) -> bool:
    counts = plural.counts or languages.plural_counts(language, plural.ordinal).get(plural.form, ())
    return list(counts) == [0, 1]


def _counts(plural: Plural, reader: Reader, own: Sequence[Code], general: Sequence[Code]) -> set[str]:
    """Returns the key of the argument that is the count, by the first sign that tells."""
    keys = _keys(general)
    if plural.count_names:
        named = {code.key for code in general if code.text.strip("{}") in plural.count_names}
        # A Qt program that has no %n often gives the count as its only argument.
        return keys if not named and keys == {"qt 1"} else named
    signs = (
        set() if any(code.by_order for code in own) else keys - _keys(own),
        keys & {key for grammar in reader.grammars for key in grammar.counts},
        {key for key in keys if _COUNT_NAME.search(key)},
        {code.key for code in general if code.kind.startswith(INTEGER) or code.text == "%arg"},
        keys if len(keys) == 1 else set(),
        _before_an_inflected_word(plural, general),
    )
    return next((found for found in signs if found), set())


def _before_an_inflected_word(plural: Plural, general: Sequence[Code]) -> set[str]:
    """Finds the second `%s` of "%s with %s errors", beside a singular "%s with %s error"."""
    singular = set(_WORD.findall(_singular(plural)))
    following = ((code.key, _WORD.match(plural.general, code.end + 1)) for code in general)
    return {key for key, word in following if word and singular and word[0] not in singular}


def _singular(plural: Plural) -> str:
    """Returns the text of the source's forms other than the general one."""
    return plural.others.replace(plural.general, "", 1).strip()


def _beyond_wildcards(
    missing: list[Code], added: list[Code], unused: list[Code], text: str
) -> tuple[list[Code], list[Code]]:
    """Lets each of Apple's substitutions stand for an argument that the other side spells in another way."""
    ours = [code for code in added if code.role is Role.WILDCARD]
    added = [code for code in added if code.role is not Role.WILDCARD]
    if any(code.text in ("%arg", text.strip()) for code in ours):
        # The text is one branch of a message, or a substitution whose branches hold all of it.
        return [], added
    if ours:
        by_likelihood = sorted(missing, key=lambda code: not _may_be_count(code))
        missing = by_likelihood[len(ours) :]
    if added and any(code.role is Role.WILDCARD for code in unused):
        return [code for code in missing if code.role is not Role.WILDCARD], []
    return missing, added


def _may_be_count(code: Code) -> bool:
    return code.role is Role.WILDCARD or code.kind.startswith(INTEGER)


def _lost_and_added(missing: list[Code], added: list[Code], rest: str) -> Iterator[str]:
    """`rest` is the translation without its sound arguments."""
    unexplained = []
    for code in missing:
        left = damage.remains(code, rest)
        if left and left[0] != code.text:
            added = [other for other in added if other.end <= left.start() or other.start >= left.end()]
            yield f"{code.text} is broken: {left[0]}"
        else:
            unexplained.append(code)
    for old, new in zip(unexplained, added, strict=False):
        if old.text == new.text:
            yield _by_new(new, f"{old.text} takes another argument in its new place; number it to move it")
        else:
            yield _by_new(new, f"{old.text} was changed to {new.text}")
    for code in unexplained[len(added) :]:
        message = f"{code.text} is missing"
        yield Note(message) if code.role is Role.REFERENCE else message
    for code in added[len(unexplained) :]:
        message = f"{code.text} was added"
        # A translation may reuse another message. Whether that exists is not looked up.
        is_a_link = code.role is Role.REFERENCE and code.text.startswith("@")
        yield Note(message) if is_a_link else _by_new(code, message)


def _by_new(code: Code, message: str) -> str:
    """A program may give more named values than its source shows. Others it gives by number and type."""
    is_positional = code.key.startswith("%") or code.key.isdecimal()
    return Fatal(message) if is_positional and not code.guessed else message


def _of_another_type(found: list[Code], general: list[Code], allowed: dict[str, list[Code]]) -> Iterator[str]:
    same_types = sorted(code.kind for code in found) == sorted(code.kind for code in general)
    for code in found:
        candidates = allowed.get(code.key)
        if not candidates or not code.kind or any(code.kind == wanted.kind for wanted in candidates):
            continue
        if code.by_order and same_types:
            both = f"{code.text} and {candidates[0].text}"
            yield _by_new(code, f"{both} are in the wrong order; number them to swap them")
            return
        yield _by_new(code, f"{candidates[0].text} is of another type: {code.text}")
