"""vue-i18n. A value or a linked key that it cannot find counts as a refusal."""

import functools
import re

from benchmarks.platforms import projects
from benchmarks.platforms.strings import SOME_LANGUAGES
from benchmarks.platforms.tool import Tool

TOOL = Tool(
    name="vue-i18n",
    files=[f"elk/locales/{SOME_LANGUAGES}-??.json", f"uptime-kuma/src/lang/{SOME_LANGUAGES}-??.json"],
    code=re.compile(r"\{[^{}]+\}|@(?:\.\w+)?:[\w.]+|\\[\\{}@|]|\|"),
    signs=["@", "|", " | ", "{'@'}", "{'|'}", "{@}", "{", "}", "{}", "{extra}", "{9}", "@:", "@:nowhere "],
    write=functools.partial(projects.write_json, "vue-i18n"),
    run=functools.partial(projects.ask, ["node", projects.HERE / "vue_i18n.js"]),
)
