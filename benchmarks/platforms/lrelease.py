"""Qt's lrelease, and Qt's own `QTranslator` to show what it compiled."""

import ctypes
import functools
import re
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks.platforms import compilers
from benchmarks.platforms.strings import SOME_LANGUAGES
from benchmarks.platforms.tool import Case, Tool, Verdict

# Debian keeps it off the PATH.
PROGRAM = Path("/usr/lib/qt6/bin/lrelease")
_ARGUMENT = re.compile(r"%L?(\d\d?|n)")


class _QString(ctypes.Structure):
    _fields_ = (("header", ctypes.c_void_p), ("units", ctypes.c_void_p), ("size", ctypes.c_ssize_t))


def build(*paths: Path) -> str:
    """Returns the errors, if there are any, and leaves a `.qm` file beside each."""
    return compilers.errors_of(PROGRAM, "-silent", *paths)


def translator(path: Path) -> Callable[[str, str, int], str]:
    """Returns `translate(context, source, count)` of a compiled file, through the C++ names of Qt 6."""
    core, instance = ctypes.CDLL("libQt6Core.so.6"), ctypes.create_string_buffer(64)
    data = path.with_suffix(".qm").read_bytes()
    core["_ZN11QTranslatorC1EP7QObject"](instance, None)
    function = core["_ZNK11QTranslator9translateEPKcS1_S1_i"]
    function.restype = _QString

    def translate(context: str, source: str, count: int) -> str:
        # Qt keeps no copy of the data.
        core["_ZN11QTranslator4loadEPKhiRK7QString"](instance, data, len(data), ctypes.byref(_QString()))
        text = function(instance, context.encode(), source.encode(), None, count)
        return ctypes.string_at(text.units, 2 * text.size).decode("utf-16-le") if text.units else ""

    return translate


def _write(folder: Path, cases: Sequence[Case]) -> dict[str, Path]:
    files = {}
    for language in sorted({case.language for case in cases}):
        contexts = "".join(_context(case) for case in cases if case.language == language)
        files[language] = folder / f"app_{language}.ts"
        files[language].write_text(f'<TS version="2.1" language="{language}">\n{contexts}</TS>\n', "utf-8")
    return files


def _context(case: Case) -> str:
    """A line break in HTML is left as the translator typed it."""
    translation = escape(case.translation).replace("&lt;br/&gt;", "<br/>")
    message = f"<source>{escape(case.source)}</source><translation>{translation}</translation>"
    return f"<context><name>{case.key}</name><message>{message}</message></context>\n"


def _run(folder: Path, cases: Sequence[Case]) -> list[Verdict]:
    """Each context is compiled by itself, since lrelease stops at the first error."""
    verdicts, sources = {}, {case.key: case.source for case in cases}
    with tempfile.TemporaryDirectory() as scratch:
        one = Path(scratch, "one.ts")
        for path in folder.glob("*.ts"):
            text = path.read_text("utf-8")
            for context in re.finditer(r"(?s)<context><name>(\w+)<.*?</context>", text):
                one.write_text(f"{text[: text.index('<context>')]}{context[0]}</TS>", "utf-8")
                key, errors = context[1], build(one)
                verdicts[key] = Verdict(errors, "" if errors else translator(one)(key, sources[key], -1))
    return [verdicts[case.key] for case in cases]


TOOL = Tool(
    name="lrelease",
    files=[f"keepassxc/share/translations/keepassxc_{SOME_LANGUAGES}.ts"],
    code=_ARGUMENT,
    signs=["<br/>", "<br/>", "&", "&amp;", "]]>", "\n", "\t", "%", "%1", "%2", "%L1", "%n", "% "],
    write=_write,
    run=_run,
    is_as_typed=functools.partial(compilers.is_as_typed, lambda text: set(_ARGUMENT.findall(text))),
)
