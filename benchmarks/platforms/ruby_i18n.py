"""Ruby's I18n, which Rails runs."""

import functools
import json
import re
from collections.abc import Sequence
from pathlib import Path

from benchmarks.platforms import projects
from benchmarks.platforms.strings import SOME_LANGUAGES
from benchmarks.platforms.tool import Case, Tool


def _write(folder: Path, cases: Sequence[Case]) -> dict[str, Path]:
    (folder / "config/locales").mkdir(parents=True)
    files = {}
    for language, texts in projects.by_language(cases).items():
        files[language] = folder / f"config/locales/{language}.yml"
        lines = (f"  {key}: {json.dumps(text, ensure_ascii=False)}\n" for key, text in texts.items())
        files[language].write_text(f"{language}:\n{''.join(lines)}", "utf-8")
    del files["en"]
    return files


TOOL = Tool(
    name="Ruby's I18n",
    files=[f"diaspora/config/locales/diaspora/{SOME_LANGUAGES}.yml"],
    code=re.compile(r"%%|%\{\w+\}|%<\w+>[\d.]*[a-z]"),
    signs=["%", "%%", "{", "}", "%{extra}", "%{scope}", "%{}", "%<extra>s", "%<count>", "%s", ": ", " #"],
    write=_write,
    run=functools.partial(projects.ask, ["ruby", projects.HERE / "ruby_i18n.rb"]),
)
