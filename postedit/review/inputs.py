"""What a page may send, and what it is shown of a string."""

from typing import Annotated, Any

import pydantic

from configs.errors import UserError
from configs.limits import MAX_CHARACTERS, MAX_VERSIONS
from corpora import languages
from corpora.checks import plural
from corpora.corrections import texts
from corpora.segments import Segment
from corpora.syntaxes import codes

Number = Annotated[int, pydantic.Field(ge=0, lt=2**53)]
Text = Annotated[str, pydantic.StringConstraints(max_length=MAX_CHARACTERS)]
Name = Annotated[str, pydantic.StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Stars = Annotated[int, pydantic.Field(ge=1, le=5)]
Rank = Annotated[int, pydantic.Field(ge=1, le=MAX_VERSIONS)]
PAGE = 50


def refuse_broken(segment: Segment, text: str) -> None:
    """Judges a text by its string alone. `Session.writable` also asks the file."""
    if objection := texts.objection(segment, texts.fitted(segment, text)):
        raise UserError(f"Not saved: {objection.message}.")


def context_of(segment: Segment) -> dict[str, Any]:
    """Returns what anyone who translates a string needs to know of it."""
    details = segment.details
    locale = languages.locale(details.language)
    return {
        "language": details.language,
        "direction": locale.text_direction if locale else None,
        "note": details.note,
        "form": details.plural.form if details.plural else "",
        "is_single": bool(details.plural and details.plural.single),
        "examples": plural.examples(segment),
        "max_length": details.max_length,
        "codes": codes.to_keep(segment.source, details.formats),
    }
