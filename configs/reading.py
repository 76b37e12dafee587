"""What a file cannot say of itself, and the flags that say it."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path

from absl import flags

from configs.errors import UserError, suggestion

COLUMNS = (
    "id",
    "source",
    "translation",
    "post_edit",
    "sentence_id",
    "text",
    "translation_id",
    "parent_id",
    "worker",
    "seconds",
    "peer_rating",
    "timestamp",
    "document_id",
    "rank",
    "score",
    "verdict",
    "human_score",
    "errors",
    "category",
    "severity",
    "rater",
)


@dataclasses.dataclass(frozen=True)
class Reading:
    encoding: str = "utf-8"
    # A documented column's name, to the name that the user's table has for it.
    columns: Mapping[str, str] = dataclasses.field(default_factory=dict)
    source_language: str = ""
    target_language: str = ""
    # The file with the source texts, for a file of one language.
    source_file: str = ""
    # Whether --encoding was given, be it as UTF-8.
    encoding_given: bool = False
    # The folder of the project's settings, within which patterns of paths are matched.
    root: Path | None = None
    # Patterns of paths, each with the syntax of those files' placeholders. The last that matches holds.
    syntaxes: tuple[tuple[str, str], ...] = ()
    # A file, to one that holds another revision of it, to be read in its place.
    stand_ins: Mapping[Path, Path] = dataclasses.field(default_factory=dict)

    def file_for(self, path: Path) -> Path:
        """Returns the file to open for the content of `path`."""
        return self.stand_ins.get(path, path)

    @property
    def overrides_declarations(self) -> bool:
        return self.encoding_given or self.encoding != "utf-8"


PLAIN = Reading()


def define(values: flags.FlagValues) -> None:
    flags.DEFINE_string("encoding", "utf-8", "The encoding of the text files read.", flag_values=values)
    text = "NAME=YOURS: your table's own name for a column, as in translation=Target. Repeatable."
    flags.DEFINE_multi_string("column", [], text, flag_values=values)
    for side in ("source", "target"):
        flags.DEFINE_string(
            f"{side}_language", "", f"The {side}'s language, where files do not tell.", flag_values=values
        )
    text = "The source of a file of one language, where its name does not tell."
    flags.DEFINE_string("source_file", "", text, flag_values=values)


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
    sides = values.source_language, values.target_language, values.source_file
    return Reading(values.encoding, columns, *sides, encoding_given=bool(values["encoding"].present))
