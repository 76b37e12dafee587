"""Java's `MessageFormat`."""

import functools
import re

from benchmarks.platforms import projects
from benchmarks.platforms.strings import SOME_LANGUAGES
from benchmarks.platforms.tool import Tool

TOOL = Tool(
    name="MessageFormat",
    files=[f"checkstyle/src/main/resources/**/messages_{SOME_LANGUAGES}.properties"],
    code=re.compile(r"\{\d+[^{}]*\}"),
    signs=[
        "'",
        "''",
        "'{'",
        "{",
        "}",
        "{}",
        "{9}",
        "{name}",
        ",",
        "{0,Datum}",
        "{0,date,kurz}",
        "{0,number,#.#.#}",
        "{0,choice,1#a|0#b}",
        "{0,choice,a|b}",
    ],
    write=projects.write_properties,
    run=functools.partial(projects.ask, ["java", projects.HERE / "Formats.java", "message"]),
)
