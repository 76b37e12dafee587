"""A Markdown link that no longer is one, or bold type that never ends."""

import re
from collections.abc import Iterator

from corpora.checks.rule import Note
from corpora.segments import Segment

_LINK = re.compile(r"\[[^\[\]]*\]\(\s?((?:\w+:|www\.|[/#.{%$])(?:[^\s()]|\([^\s()]*\))*)[^()]*\)")
_ANY_LINK = re.compile(r"\[[^\[\]]*\]\((?:[^()]|\([^()]*\))+\)")
# Where one of these is lost, the rules for addresses and placeholders say so.
_CHECKED_ELSEWHERE = ("http", "www.", "{", "%", "$")


def faults(segment: Segment) -> Iterator[str]:
    if "**" in segment.source and segment.translation.count("**") % 2 > segment.source.count("**") % 2:
        yield "a ** is not closed"
    if "](" not in segment.source:
        return
    targets, kept = _LINK.findall(segment.source), _ANY_LINK.findall(segment.translation)
    if len(kept) >= len(targets):
        return
    for target in targets:
        if any(target in link for link in kept):
            continue
        if re.search(rf"[\]】］]\s*[(（]?\s*{re.escape(target)}", segment.translation):
            yield f"to {target} is broken; write [text]({target})"
        elif target in segment.translation:
            yield Note(f"to {target} has lost its text; write [text]({target})")
        elif not target.startswith(_CHECKED_ELSEWHERE):
            yield f"to {target} is missing"
