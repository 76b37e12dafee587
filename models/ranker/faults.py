"""The plainest cases of the plain checks, in the graph, for callers who reach it without our client.

The client sends the verdicts of the checks in `corpora/checks`, which know every syntax of placeholders.
"""

import tensorflow as tf

from corpora.syntaxes import patterns
from models.text.hashing import found_in_group, text_keys
from models.text.words import find_all

_CODE = "|".join([patterns.MARKUP, patterns.BRACES, patterns.PERCENT])
# The words of a choice, as in {n, plural, one {file} other {files}}, look like placeholders.
_CHOICE = r"(?s).*\{\s*\w+\s*,.*"
# Each letter is first replaced by one that stands for its kind: lower case, caseless, or any other. So many
# copies of Unicode's classes as the next pattern would need leave RE2 no memory for its automaton.
_KINDS_OF_LETTER = {r"\p{Ll}": "a", r"[\p{Lu}\p{Lt}\p{Lm}]": "A", r"\p{Lo}": "o"}
# Unlike a name or a single word, these would not stay in a translation.
_PROSE = "|".join(
    [
        r"(?s)(.*\s)?[aAo]{2,}\s+a{4,}[.,!?]*(\s.*)?",
        r"([aAo]{2,}[.,!?]*\s+){4}[aAo]{2}.*",
        r"([^aAo]*o){16}.*",
    ]
)


def faulty(source: tf.Tensor, text: tf.Tensor) -> tf.Tensor:
    """Tells which texts [N] are empty or untranslated, or have lost a placeholder of their source [N]."""
    source, text = tf.strings.strip(source), tf.strings.strip(text)
    copied = (text == source) & is_prose(tf.strings.regex_replace(source, _CODE, "0"))
    broken = lost(_unnumbered(source), _unnumbered(text), _CODE)
    return ((text == "") & (source != "")) | copied | (broken & ~tf.strings.regex_full_match(source, _CHOICE))


def is_prose(texts: tf.Tensor) -> tf.Tensor:
    for kind, letter in _KINDS_OF_LETTER.items():
        texts = tf.strings.regex_replace(texts, kind, letter)
    return tf.strings.regex_full_match(texts, _PROSE)


def lost(source: tf.Tensor, text: tf.Tensor, pattern: str) -> tf.Tensor:
    """Tells which texts [N] lack some match of `pattern` that their source [N] has."""
    wanted, found = find_all(source, pattern), find_all(text, pattern)
    kept = found_in_group(text_keys(wanted.text), wanted.row, text_keys(found.text), found.row)
    return wanted.max(tf.cast(~kept, tf.float32)) > 0


def _unnumbered(texts: tf.Tensor) -> tf.Tensor:
    """A translator may number the arguments, respace braces, and translate the attributes of a tag."""
    for old, new in (
        (r"%\d+\$", "%"),
        (r"\{\{ ?([\w.]+) ?\}\}", r"{{\1}}"),
        (r"<(/?[A-Za-z][\w:.-]*)[^<>]*>", r"<\1>"),
    ):
        texts = tf.strings.regex_replace(texts, old, new)
    return texts
