"""What a page may send, and what it is shown of a string."""

from typing import Annotated, Any

import pydantic

from configs.errors import UserError
from configs.limits import MAX_CHARACTERS, MAX_VERSIONS
from corpora.corrections.correcting import placeholder_faults
from corpora.segments import Segment
from corpora.syntaxes import markup, named, patterns

Number = Annotated[int, pydantic.Field(ge=0, lt=2**53)]
Text = Annotated[str, pydantic.StringConstraints(max_length=MAX_CHARACTERS)]
Name = Annotated[str, pydantic.StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Stars = Annotated[int, pydantic.Field(ge=1, le=5)]
Rank = Annotated[int, pydantic.Field(ge=1, le=MAX_VERSIONS)]
PAGE = 50


def refuse_broken(segment: Segment, text: str) -> None:
    """`postedit apply` would refuse such a text later, when its author has gone."""
    if faults := placeholder_faults(segment, text):
        raise UserError(f"Not saved: {'; '.join(faults)}.")


def context_of(segment: Segment) -> dict[str, Any]:
    """Returns what anyone who translates a string needs to know of it."""
    details, source = segment.details, segment.source
    codes = [
        *(found[0] for found in patterns.CODE.finditer(source)),
        *(argument.text for argument in named.guessed(source)[0]),
        *(tag.text for tag in markup.tags(source)),
    ]
    whole = (code for code in codes if not any(code != other and code in other for other in codes))
    return {
        "language": details.language,
        "note": details.note,
        "form": details.plural.form if details.plural else "",
        "is_single": bool(details.plural and details.plural.single),
        "max_length": details.max_length,
        "codes": sorted(set(whole), key=source.find),
    }
