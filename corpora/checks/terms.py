"""What a project says of its own words."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from corpora.checks.glossary import Glossary


class Terms(NamedTuple):
    glossary: "Glossary | None" = None


NO_TERMS = Terms()
