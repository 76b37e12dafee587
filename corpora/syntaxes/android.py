"""What aapt2 asks of a `<string>`, whether or not the program formats it."""

import re
from collections.abc import Iterator

from corpora.syntaxes import printf
from corpora.syntaxes.grammar import Grammar

_SUBSTITUTION = re.compile(
    r"%[%n]|%(?=.)(?P<number>\d++(?:\$|\Z))?(?:<\$?)?(?(number)|[-#+ ,(\d]*+(?P<letter>.?))",
    re.DOTALL | re.ASCII,
)
# aapt2 takes a string with one of these for a format of android.text.format.Time.
_OF_A_TIME = set("DFKMWZkmwyz")


def _is_refused(text: str) -> bool:
    found = [one for one in _SUBSTITUTION.finditer(text) if one[0] not in ("%%", "%n")]
    if any(one["letter"] in _OF_A_TIME for one in found):
        return False
    return len(found) > 1 and not all(one["number"] for one in found)


def _faults(text: str, source: str) -> Iterator[str]:
    if not _is_refused(text):
        return
    arguments, wanted = printf.guessed(text), printf.guessed(source)
    if not arguments:
        yield 'aapt2 takes several % signs for arguments; write ％, or mark the string formatted="false"'
    elif len(wanted) > 1:
        yield "several arguments need their numbers on Android, as in %1$s and %2$s"
    else:
        yield "% stands more than once, so every argument needs its number on Android, as in %1$s"


NUMBERING = Grammar(lambda _text, _source: [], signs="%", faults=_faults)
