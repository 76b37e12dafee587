"""The PO files that Django, Sphinx and Wagtail ship, from wheels that are pinned by hash."""

import zipfile
from pathlib import Path

from trainers.material.sources import fetch, matching

PROJECTS = ("django", "sphinx", "wagtail")


def unpacked(project: str, folder: Path) -> list[Path]:
    """Writes a project's catalogues below `folder / project`."""
    [name] = matching(f"pypi/{project}-*")
    with zipfile.ZipFile(fetch(name)) as wheel:
        members = sorted(member for member in wheel.namelist() if member.endswith(".po"))
        return [Path(wheel.extract(member, folder)) for member in members]
