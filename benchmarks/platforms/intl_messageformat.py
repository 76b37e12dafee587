"""intl-messageformat, which react-intl and next-intl run."""

import functools
import re

from benchmarks.platforms import projects
from benchmarks.platforms.strings import SOME_LANGUAGES
from benchmarks.platforms.tool import Tool

TOOL = Tool(
    name="intl-messageformat",
    files=[f"mattermost-mobile/assets/base/i18n/{SOME_LANGUAGES}.json"],
    code=re.compile(
        r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,\s*=?\w+\s*\{|\}\s*(?:=\d+|zero|one|two|few|many|other)\s*\{"
        r"|\{\s*\w+\s*(?:,[^{}]*)?\}|</?\w+>|[#}]"
    ),
    signs=["'", "''", "'{'", "{", "}", "{}", "{extra}", ",", "#", "<b>", "</b>", "<br>", "<br/>", "."],
    write=functools.partial(projects.write_json, "react-intl"),
    run=functools.partial(projects.ask, ["node", projects.HERE / "intl_messageformat.js"]),
)
