"""What a file cannot say of itself, and the flags that say it."""

import dataclasses
from collections.abc import Mapping

from absl import flags

from configs.errors import UserError, suggestion

COLUMNS = (
    *("id", "source", "translation", "post_edit", "sentence_id", "text", "translation_id", "parent_id"),
    *("worker", "seconds", "peer_rating", "timestamp", "document_id", "rank", "score"),
)


@dataclasses.dataclass(frozen=True)
class Reading:
    encoding: str = "utf-8"
    # A documented column's name, to the name that the user's table has for it.
    columns: Mapping[str, str] = dataclasses.field(default_factory=dict)
    source_language: str = ""
    target_language: str = ""


PLAIN = Reading()


def define_encoding(values: flags.FlagValues) -> None:
    flags.DEFINE_string("encoding", "utf-8", "The encoding of the text files read.", flag_values=values)


def define(values: flags.FlagValues) -> None:
    define_encoding(values)
    text = "NAME=YOURS: your table's own name for a column, as in translation=Target. Repeatable."
    flags.DEFINE_multi_string("column", [], text, flag_values=values)
    for side in ("source", "target"):
        flags.DEFINE_string(
            f"{side}_language", "", f"The {side}'s language in a TMX file.", flag_values=values
        )


def from_flags(values: flags.FlagValues) -> Reading:
    columns = {}
    for setting in values.column:
        name, _, own = (part.strip() for part in setting.partition("="))
        if not own:
            raise UserError(f"--column {setting}: write it as NAME=YOURS, such as translation=Target.")
        if (name := name.lower().replace("-", "_")) not in COLUMNS:
            raise UserError(
                f"--column {setting}: postedit reads no column {name!r}. {suggestion(name, COLUMNS)}"
            )
        columns[name] = own
    return Reading(values.encoding, columns, values.source_language, values.target_language)
