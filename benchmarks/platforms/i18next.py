"""i18next. It throws on nothing, so a value or a key that it cannot find counts as a refusal."""

import functools
import re

from benchmarks.platforms import projects
from benchmarks.platforms.strings import SOME_LANGUAGES
from benchmarks.platforms.tool import Tool

TOOL = Tool(
    name="i18next",
    files=[
        f"excalidraw/packages/excalidraw/locales/{SOME_LANGUAGES}-??.json",
        f"jellyfin-vue/packages/i18n/strings/{SOME_LANGUAGES}.json",
    ],
    code=re.compile(r"\{\{[^{}]+\}\}|\$t\([^()]*\)"),
    signs=["{", "}", "{{", "}}", "{{extra}}", "{{}}", "-", ",", ", x", "$t(", "$t(nowhere)"],
    write=functools.partial(projects.write_json, "i18next"),
    run=functools.partial(projects.ask, ["node", projects.HERE / "i18next.js"]),
)
