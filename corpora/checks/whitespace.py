"""White space that was lost at either end, where a program joins the text to another."""

from collections.abc import Iterator

from corpora.segments import Segment


def faults(segment: Segment) -> Iterator[str]:
    source, translation = segment.source, segment.translation
    if "loose-space" in segment.details.formats or not source or not translation:
        return
    for place, theirs, ours in (("start", source[0], translation[0]), ("end", source[-1], translation[-1])):
        if theirs == "\n" and ours not in "\r\n":
            yield f"at the {place} is missing: a line break"
        # Chinese and Japanese need no space, and their punctuation has its own.
        elif (
            theirs in " \t"
            and not ours.isspace()
            and not ("\u3000" <= ours <= "\u9fff" or "\uff00" <= ours <= "\uffef")
        ):
            yield f"at the {place} is missing"
        # gettext refuses this too.
        elif ours == "\n" and not theirs.isspace() and "gettext" in segment.details.formats:
            yield f"at the {place} was added: a line break"
