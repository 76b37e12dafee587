"""The error that every package raises for a user's mistake."""

import difflib
from collections.abc import Iterable


class UserError(ValueError):
    """A mistake that the user can mend. The message names the file, the line and the mend."""


def suggestion(given: str, known: Iterable[str]) -> str:
    """Returns a sentence that offers the known name nearest to `given`, or else all of them."""
    names = list(known)
    close = difflib.get_close_matches(given, names, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(names)}."


def first_line(error: BaseException | str) -> str:
    """TensorFlow's messages end in pages of stack trace."""
    lines = [line for line in str(error).splitlines() if line.strip()] or [type(error).__name__]
    return lines[0].strip().rstrip(".:")[:300] + "."
