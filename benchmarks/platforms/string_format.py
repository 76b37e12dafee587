"""Java's `String.format`, on strings of Android apps that stand in `.properties` files."""

import functools
import re

from benchmarks.platforms import projects
from benchmarks.platforms.strings import SOME_LANGUAGES
from benchmarks.platforms.tool import Tool

TOOL = Tool(
    name="String.format",
    files=[f"AntennaPod/ui/i18n/src/main/res/values-{SOME_LANGUAGES}/strings.xml"],
    code=re.compile(r"%(?:\d+\$)?[-#+0,(<]*\d*(?:\.\d+)?[a-zA-Z%]"),
    signs=["%", "%%", "% ", "%s", "%d", "%@", "%i", "%ld", "%3$s", "%0$s", "%-s", "%.2d", "%<s", "%tY", "%n"],
    write=projects.write_properties,
    run=functools.partial(projects.ask, ["java", projects.HERE / "Formats.java", "printf"]),
)
