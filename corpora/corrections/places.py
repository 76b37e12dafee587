"""Finds the files that a table's names stand for. They are relative to the folder in which it was made."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from configs.errors import UserError
from corpora.corrections.rows import Row


def home_of(review: Path, names: Collection[str], file: Path | None = None) -> Path:
    """Returns the folder that has the most of the named files, and refuses to choose between two."""
    here, beside = Path.cwd(), review.resolve().parent
    relative = sorted(name for name in names if name and not Path(name).is_absolute())

    def found_in(folder: Path) -> tuple[Path, ...]:
        return tuple((folder / name).resolve() for name in relative if (folder / name).is_file())

    if here == beside and found_in(here):
        return Path()
    # A folder below this one would make `locales/de.json` stand for `admin/locales/de.json`.
    around = [folder for folder in file.resolve().parents if here not in folder.parents] if file else []
    folders: dict[tuple[Path, ...], Path] = {}
    for folder in (here, beside, *here.parents, *around):
        folders.setdefault(found_in(folder), folder)
    first, *others = sorted(folders, key=len, reverse=True)
    if others and len(others[0]) == len(first):
        raise UserError(
            f"{review}: may be about {os.path.relpath(first[0])} or {os.path.relpath(others[0][0])}. Move it "
            "into the folder in which postedit check was run, and run this there."
        )
    return Path(os.path.relpath(folders[first]))


def rows_by_file(
    review: Path, rows: Sequence[Row], names: Collection[str], home: Path, file: Path | None
) -> dict[Path, list[Row]]:
    """Returns the rows of `file`, or else of each file. Rows need no name only if the table has none."""
    if not any(names):
        if not file:
            raise UserError(f"{review}: names no file. Give it: postedit apply {review} FILE.")
        found = {file: list(rows)}
    elif unnamed := next((row for row in rows if not row.file), None):
        raise UserError(f"{unnamed.correction.place}: names no file, as the other rows do. Fill that cell.")
    else:
        real = {name: os.path.realpath(home / name) for name in names}
        # Two names may lead to one file.
        paths = {place: home / name for name, place in sorted(real.items(), reverse=True)}
        if file:
            paths = {os.path.realpath(file): file}
        if file and not paths.keys() & real.values():
            raise UserError(
                f"{review}: has no row for {file}; it names {', '.join(sorted(filter(None, names))[:3])}. "
                "Run this in the folder in which the table was made."
            )
        found = {}
        for row in rows:
            if path := paths.get(real[row.file]):
                found.setdefault(path, []).append(row)
    if not any(found.values()):
        ending = f" for {file}" if file else ""
        raise UserError(f"{review}: has no correction{ending}. Fill some post_edit or verdict cells.")
    return found
