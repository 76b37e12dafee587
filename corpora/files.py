"""Reading lines of text, and writing files that appear whole or not at all."""

import contextlib
import os
import uuid
from collections.abc import Iterator
from pathlib import Path

from configs.errors import UserError


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """Returns a file's text without its byte-order mark, and with its line ends as they are."""
    if not path.is_file():
        raise UserError(f"{path}: no such file.")
    data = path.read_bytes()
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise UserError(f"--encoding {encoding}: no such encoding. Try cp1252 or utf-16.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"{path}, line {line}: not {encoding} text. Save it as UTF-8, or name its encoding "
            "with --encoding."
        ) from None


def split_lines(text: str) -> list[str]:
    """Splits at LF and CRLF only: a lone CR, U+0085 and U+2028 are part of their line."""
    lines = text.replace("\r\n", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


def check_writable(path: Path) -> None:
    """Refuses an output path before any time is spent on what goes into it."""
    if path.is_dir():
        raise UserError(f"{path}: is a folder. Name a file to write.")
    if not path.parent.is_dir():
        raise UserError(f"{path}: the folder {path.parent} does not exist. Create it first.")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path that takes the place of `path` if the block ends without an error."""
    check_writable(path)
    path = path.resolve()
    scratch = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        scratch.touch(mode=path.stat().st_mode & 0o777 if path.exists() else 0o666)
        yield scratch
        flush(scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def flush(path: Path) -> None:
    """Forces a file, or every file below a folder, to disk, so that a rename cannot outrun it."""
    for file in filter(Path.is_file, [path, *path.rglob("*")]):
        with file.open("rb+") as stream:
            os.fsync(stream.fileno())
