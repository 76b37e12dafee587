"""gettext's `msgfmt -c`, and Python's `gettext` to show what it compiled."""

import functools
import gettext
import json
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.platforms import compilers
from benchmarks.platforms.strings import SOME_LANGUAGES
from benchmarks.platforms.tool import Case, Tool, Verdict


def build(path: Path, scratch: Path) -> str:
    """Returns the errors, if there are any, and leaves the compiled catalogue in `scratch`."""
    return compilers.errors_of("msgfmt", "-c", "-o", scratch / "app.mo", path)


def catalogue(scratch: Path) -> gettext.GNUTranslations:
    with (scratch / "app.mo").open("rb") as stream:
        return gettext.GNUTranslations(stream)


def _write(folder: Path, cases: Sequence[Case]) -> dict[str, Path]:
    files = {}
    for language in sorted({case.language for case in cases}):
        header = _quoted(f"Content-Type: text/plain; charset=UTF-8\nLanguage: {language}\n")
        entries = [_entry(case) for case in cases if case.language == language]
        files[language] = folder / f"{language}.po"
        files[language].write_text("\n".join([f'msgid ""\nmsgstr {header}\n', *entries]), "utf-8")
    return files


def _entry(case: Case) -> str:
    """A backslash in the translation is left as the translator typed it."""
    flags = "#, c-format\n" if compilers.printf_arguments(case.source) else ""
    translation = re.sub(r"\\\\(?=\w)", r"\\", _quoted(case.translation))
    return f'{flags}msgctxt "{case.key}"\nmsgid {_quoted(case.source)}\nmsgstr {translation}\n'


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _run(folder: Path, cases: Sequence[Case]) -> list[Verdict]:
    """Each entry is compiled by itself, since msgfmt gives up after a few errors."""
    verdicts, sources = {}, {case.key: case.source for case in cases}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for path in folder.glob("*.po"):
            header, *entries = path.read_text("utf-8").split("\n\n")
            for entry in entries:
                key = re.findall(r'msgctxt "(\w+)"', entry)[0]
                (scratch / "one.po").write_text(f"{header}\n\n{entry}\n", "utf-8")
                errors = build(scratch / "one.po", scratch)
                verdicts[key] = Verdict(
                    errors, "" if errors else catalogue(scratch).pgettext(key, sources[key])
                )
    return [verdicts[case.key] for case in cases]


TOOL = Tool(
    name="msgfmt",
    files=[f"git/po/{SOME_LANGUAGES}.po"],
    code=compilers.PRINTF,
    signs=["\n", "\\", '"', "%", "% ", "%%", "%s", "%d", "%lu", "%2$s", "%0$s", "%*d", "%m", "%Id", "%'d"],
    write=_write,
    run=_run,
    is_as_typed=functools.partial(compilers.is_as_typed, compilers.printf_arguments),
)
