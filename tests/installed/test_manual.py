"""The commands of the manual's first pages work on the installed wheel, as those pages give them."""

import contextlib
import re
import shutil
import subprocess
import zipfile

import openpyxl
import pandas as pd
import pytest

from tests.installed.installation import ROOT, free_ports

pytestmark = pytest.mark.full

# The wheel is installed already, the tests are running already, and the rest needs another machine.
_NOT_RUN = re.compile(r"pip install |make |docker run |postedit .* 'grpcs://qe\.example\.org")
_PACKAGES = ["configs", "corpora", "export", "models", "postedit", "serving", "trainers"]


def steps(page):
    """Yields each line of a page's shell blocks, and each Python block, as a command and its input."""
    for language, block in re.findall(r"^```(sh|python)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if language == "python":
            yield "python -", block
        else:
            for line in block.replace("\\\n", " ").splitlines():
                command = line.partition(" # ")[0].strip()
                if command and not command.startswith("#") and not _NOT_RUN.match(command):
                    yield command, ""


def follow(name, shell):
    """Returns what each command printed. A server runs until the next is started, on ports that are free."""
    port, rest_port = free_ports(2)
    page = (ROOT / name).read_text().replace("8500", str(port)).replace("8501", str(rest_port))
    for folder in ("examples", "tests/samples"):
        shutil.copytree(ROOT / folder, shell.folder / folder)
    printed = {}
    with contextlib.ExitStack() as server:
        for command, given in steps(page):
            if command.startswith("python -m serving.server"):
                server.close()
                server.enter_context(shell.serving(f"{command} --port {port}"))
            else:
                has_findings = command.startswith("postedit check")
                printed[command] = shell.run(command, (0, 1) if has_findings else (0,), given)
    return printed


def output_of(start, printed):
    return next(output for command, output in printed.items() if command.startswith(start))


def correct_the_first_row(path, text):
    book = openpyxl.load_workbook(path)
    header = [cell.value for cell in book.active[1]]
    [row] = [row for row in book.active.iter_rows(min_row=2) if row[header.index("id")].value == "1"]
    row[header.index("post_edit")].value = text
    book.save(path)


def test_the_wheel_holds_every_file_of_the_packages_and_the_licence(installed, shell):
    [wheel] = installed.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    tracked = subprocess.check_output(["git", "ls-files", *_PACKAGES], cwd=ROOT, text=True).splitlines()
    assert not set(tracked) - names
    assert any(name.endswith("licenses/LICENSE") for name in names)
    assert shell.run("python -c 'import postedit; print(postedit.__file__)'").startswith(str(installed))


def test_the_readme(shell):
    found = output_of("postedit check", follow("README.md", shell))
    assert "placeholder" in found and "meaning" in found


def test_the_page_on_python(shell):
    assert "predicted_rank" in follow("docs/python.md", shell)["python -"]


def test_the_walkthrough(shell):
    printed = follow("docs/walkthrough.md", shell)
    correct_the_first_row(shell.folder / "review.xlsx", "Ihre Bestellung kommt in 14 Tagen an.")
    shell.run("postedit apply review.xlsx job.checked.xlf")
    assert "kommt in 14 Tagen an.</target>" in (shell.folder / "job.checked.xlf").read_text()
    served = output_of("postedit tag examples/job.xlf --model grpc://", printed)
    assert len(served.splitlines()) == len(printed["postedit tag examples/job.xlf"].splitlines()) > 0
    assert "error_probability" in served and (shell.folder / "to-edit.xlsx").exists()


def test_the_page_on_serving(shell, runs, unseen_file):
    """It takes for granted a trained tagger, an earlier version of it, and two files."""
    shutil.copytree(runs("tagger"), shell.folder / "runs/tagger")
    shutil.copytree(runs("tagger") / "export", shell.folder / "zoo/tagger")
    for name in ("job.csv", "last-week.csv"):
        pd.read_json(unseen_file, lines=True).drop(columns="errors").to_csv(shell.folder / name, index=False)
    printed = follow("docs/serving.md", shell)
    assert "Withdrew version 2" in output_of("python -m export.rollback", printed)
    assert len(output_of("postedit tag job.csv", printed).splitlines()) == 100
    assert printed["python -"].startswith("[[0.")
    for start in ("curl", "python -m export.inspect run"):
        assert "bad_probability" in output_of(start, printed) and "Akte" in output_of(start, printed)
