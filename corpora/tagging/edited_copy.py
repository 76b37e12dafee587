"""Makes one labelled corpus from a machine-translated file and its post-edited copy."""

import collections
import dataclasses
import logging
from collections.abc import Iterable, Iterator

from configs.errors import UserError
from corpora.segments import Segment

_log = logging.getLogger("postedit")


def paired(translated: Iterable[Segment], edited: Iterable[Segment], name: str) -> Iterator[Segment]:
    """Matches segments by id, if their sources agree too. One with no partner has no post-edit.

    Nor has a draft that is unchanged, in a file whose other segments show that drafts get confirmed.
    """
    partners: dict[tuple[str, str], collections.deque[Segment]] = collections.defaultdict(collections.deque)
    for segment in edited:
        partners[_key(segment)].append(segment)
    confirms = any(not s.draft for own in partners.values() for s in own if s.translation.strip())
    matched = unmatched = 0
    for segment in translated:
        post_edit = None
        if own := partners.get(_key(segment)):
            partner = own.popleft()
            unread = confirms and partner.draft and partner.translation == segment.translation
            post_edit = partner.translation if partner.translation.strip() and not unread else None
            matched += 1
        else:
            unmatched += 1
        yield dataclasses.replace(segment, post_edit=post_edit)
    if not matched:
        raise UserError(
            f"{name}: no segment has the same id and source in both files. Give two copies of one job."
        )
    if unmatched:
        _log.warning(
            "%s: %d segments have none of the same id and source in the second file.", name, unmatched
        )


def _key(segment: Segment) -> tuple[str, str]:
    return segment.id, " ".join(segment.source.split())
