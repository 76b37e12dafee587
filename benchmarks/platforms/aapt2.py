"""Android's aapt2, which compiles and links an app's resources."""

import functools
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks.platforms import compilers, projects
from benchmarks.platforms.strings import SOME_LANGUAGES
from benchmarks.platforms.tool import Case, Tool, Verdict

FRAMEWORK = Path("/usr/share/android-framework-res/framework-res.apk")
_RESOURCE = re.compile(r"(?m)^    resource 0x\w+ (\S+)\n((?:      .*\n)*)")


def build(files: Sequence[Path], scratch: Path) -> str:
    """Returns the errors, if there are any, and leaves the app in `scratch`."""
    (scratch / "manifest.xml").write_text('<manifest package="example.app"/>', "utf-8")
    options: list[str | Path] = [
        "-I",
        FRAMEWORK,
        "--manifest",
        scratch / "manifest.xml",
        "--no-resource-removal",
    ]
    if errors := compilers.errors_of("aapt2", "compile", *files, "-o", scratch):
        return errors
    return compilers.errors_of("aapt2", "link", *options, *scratch.glob("*.flat"), "-o", scratch / "app.apk")


def resources(scratch: Path) -> dict[str, str]:
    """Maps a name such as `string/title` to how aapt2 prints its values."""
    dump = subprocess.check_output(["aapt2", "dump", "resources", scratch / "app.apk"]).decode()
    return {name: re.sub("(?m)^      ", "", values) for name, values in _RESOURCE.findall(dump)}


def _write(folder: Path, cases: Sequence[Case]) -> dict[str, Path]:
    files = {}
    for language, texts in projects.by_language(cases).items():
        name = "values" if language == "en" else f"values-{language}"
        files[language] = folder / "res" / name / "strings.xml"
        files[language].parent.mkdir(parents=True)
        lines = (f'<string name="{key}">{_spelled(text)}</string>\n' for key, text in texts.items())
        files[language].write_text(f"<resources>\n{''.join(lines)}</resources>\n", "utf-8")
    del files["en"]
    return files


def _spelled(text: str) -> str:
    """As a translator does who forgets to escape a sign, but for an apostrophe within a word."""
    return re.sub(r"(?<=\w)'(?=\w)", r"\\'", escape(text)).replace("\n", "\\n")


def _run(folder: Path, cases: Sequence[Case]) -> list[Verdict]:
    verdicts: dict[str, Verdict] = {}
    for original in folder.glob("res/values-*/strings.xml"):
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            path = Path(shutil.copytree(original.parent, scratch / "values"), original.name)
            refused = compilers.without_refused(path, functools.partial(build, [path], scratch))
            verdicts |= {key: Verdict(error) for key, error in refused.items()}
            for resource, value in resources(scratch).items():
                verdicts[resource.removeprefix("string/")] = Verdict("", value[4:-2])
    return [verdicts[case.key] for case in cases]


TOOL = Tool(
    name="aapt2",
    files=[f"thunderbird-android/legacy/ui/legacy/src/main/res/values-{SOME_LANGUAGES}/strings.xml"],
    code=compilers.PRINTF,
    signs=[
        "'",
        '"',
        "\\",
        "\\u",
        "\\u00e",
        "@",
        "?",
        "@string/no",
        "%",
        "% ",
        "%s",
        "%d",
        "%2$s",
        "]]>",
        "  ",
    ],
    write=_write,
    run=_run,
    is_as_typed=functools.partial(compilers.is_as_typed, compilers.printf_arguments),
)
