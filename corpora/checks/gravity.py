"""The messages of `placeholder` that matter more to writing a text than to reporting it."""

from corpora.checks.rule import Note


class Fatal(str):
    """The platform throws, refuses the file, or shows code. No verdict overrules it."""


class Risk(Note):
    """It harms on some of the platforms that a text may be for. It fails no gate, but is not written."""
