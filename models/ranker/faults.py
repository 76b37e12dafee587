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
# Unlike a name or a single word, these would not stay in a translation.
_PROSE = "|".join(
    [
        r"(?s)(.*\s)?\pL{2,}\s+\p{Ll}{4,}[.,!?]*(\s.*)?",
        r"(\pL{2,}[.,!?]*\s+){4}\pL{2}.*",
        r"(\PL*\p{Lo}){16}.*",
    ]
)


def faulty(source: tf.Tensor, text: tf.Tensor) -> tf.Tensor:
    """Tells which texts [N] are empty or untranslated, or have lost a placeholder of their source [N]."""
    source, text = tf.strings.strip(source), tf.strings.strip(text)
    prose = tf.strings.regex_replace(source, _CODE, "0")
    copied = (text == source) & tf.strings.regex_full_match(prose, _PROSE)
    broken = lost(_unnumbered(source), _unnumbered(text), _CODE)
    return ((text == "") & (source != "")) | copied | (broken & ~tf.strings.regex_full_match(source, _CHOICE))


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
