"""Lays out small projects, and asks a script in a platform's own language about their strings."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path

from benchmarks.platforms.tool import Case, Verdict

HERE = Path(__file__).parent


def by_language(cases: Sequence[Case]) -> dict[str, dict[str, str]]:
    """Maps each language to its texts by key. The sources are under `en`."""
    texts = {"en": {case.key: case.source for case in cases}}
    for case in cases:
        texts.setdefault(case.language, {})[case.key] = case.translation
    return texts


def write_json(package: str, folder: Path, cases: Sequence[Case]) -> dict[str, Path]:
    """The project's manifest names the npm package."""
    (folder / "package.json").write_text(json.dumps({"dependencies": {package: "*"}}), "utf-8")
    (folder / "locales").mkdir()
    files = {}
    for language, texts in by_language(cases).items():
        files[language] = folder / f"locales/{language}.json"
        files[language].write_text(json.dumps(texts, ensure_ascii=False, indent=2), "utf-8")
    del files["en"]
    return files


def write_properties(folder: Path, cases: Sequence[Case]) -> dict[str, Path]:
    files = {}
    for language, texts in by_language(cases).items():
        suffix = "" if language == "en" else "_" + language.replace("-", "_")
        files[language] = folder / f"messages{suffix}.properties"
        lines = (f"{key}={_in_properties(text)}\n" for key, text in texts.items())
        files[language].write_text("".join(lines), "ascii")
    del files["en"]
    return files


def _in_properties(text: str) -> str:
    spelled = json.dumps(text)[1:-1]
    return f"\\{spelled}" if spelled.startswith(" ") else spelled


def ask(command: Sequence[str | Path], folder: Path, cases: Sequence[Case]) -> list[Verdict]:
    """The script reads a language and a key a line, and prints each verdict as a list in JSON."""
    asked = "".join(f"{case.language} {case.key}\n" for case in cases).encode()
    answer = subprocess.run([*command, folder], input=asked, stdout=subprocess.PIPE, check=True).stdout
    return [Verdict(*json.loads(line)) for line in answer.splitlines()]
