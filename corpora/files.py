"""Reading lines of text, and writing files that appear whole or not at all."""

import contextlib
import errno
import math
import os
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

from configs.errors import UserError
from configs.limits import MAX_UNIT_BYTES

_LOCK_SECONDS = 30


class Undecodable(UserError):
    """Its `fault` says where and what, for a caller that has another mend to offer."""

    fault = ""


def read_lines(path: Path, encoding: str, any_end: bool = False) -> Iterator[str]:
    """Yields lines with their ends, and without a byte-order mark. With `any_end`, a lone CR ends one too."""
    newline = "" if any_end else "\n"
    for number, line in enumerate(
        _read(path, encoding, newline, lambda file: file.readline(MAX_UNIT_BYTES)), 1
    ):
        if len(line) == MAX_UNIT_BYTES:
            raise UserError(
                f"{path}, line {number}: is past the limit of {MAX_UNIT_BYTES >> 20} MiB. Split it."
            )
        yield line.removeprefix("\ufeff") if number == 1 else line


def read_blocks(path: Path, encoding: str) -> Iterator[str]:
    """Yields a file's text just as it is, a part at a time."""
    return _read(path, encoding, "", lambda file: file.read(2**16))


def _read(path: Path, encoding: str, newline: str, part: Callable[[TextIO], str]) -> Iterator[str]:
    check_size(path)
    line = 1
    with _decoding(str(path), encoding, lambda: line), path.open(encoding=encoding, newline=newline) as file:
        while text := part(file):
            yield text
            line += text.count("\n")


def decoded(data: bytes, name: str, encoding: str) -> str:
    with _decoding(name, encoding, lambda: 1):
        return data.decode(encoding)


@contextlib.contextmanager
def _decoding(name: str, encoding: str, line: Callable[[], int]) -> Iterator[None]:
    try:
        yield
    except LookupError:
        raise UserError(f"{name}: {encoding} is no encoding. Try --encoding cp1252 or utf-16.") from None
    except UnicodeError as error:
        within = error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
        fault = f"{name}, line {line() + within}: not {encoding} text."
        undecodable = Undecodable(f"{fault} Save it as UTF-8, or name its encoding with --encoding.")
        undecodable.fault = fault
        raise undecodable from None


def stamp(path: Path) -> tuple[int, ...] | None:
    """Returns what changes when a file does, or None if it is out of reach."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def check_size(path: Path, limit: float = math.inf) -> None:
    if not path.is_file():
        raise UserError(f"{path}: no such file.")
    if path.stat().st_size > limit:
        raise UserError(f"{path}: is past the limit of {limit / 2**30:g} GiB. Split it.")


def without_end(line: str) -> str:
    """Takes off LF or CRLF only: a lone CR, U+0085 and U+2028 are part of their line."""
    return line[:-2] if line.endswith("\r\n") else line.removesuffix("\n")


def check_writable(path: Path) -> None:
    """Refuses an output path before any time is spent on what goes into it."""
    if path.is_dir():
        raise UserError(f"{path}: is a folder. Name a file to write.")
    if not path.parent.is_dir():
        raise UserError(f"{path}: the folder {path.parent} does not exist. Create it first.")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path that takes the place of `path` if the block ends without an error.

    The file keeps its mode, its owner and its other names.
    """
    check_writable(path)
    path = path.resolve()
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    scratch = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        scratch.touch(mode=0o600 if path.exists() else 0o666)
        yield scratch
        flush(scratch)
        if not path.exists() or _made_like(path, scratch):
            scratch.replace(path)
        else:
            shutil.copyfile(scratch, path)
            flush(path)
    finally:
        scratch.unlink(missing_ok=True)


def _made_like(original: Path, scratch: Path) -> bool:
    """Says whether `scratch` can now stand for `original`. Only root may give a file to somebody else."""
    wanted, own = original.stat(), scratch.stat()
    if wanted.st_nlink > 1:
        return False
    if (wanted.st_uid, wanted.st_gid) != (own.st_uid, own.st_gid):
        try:
            os.chown(scratch, wanted.st_uid, wanted.st_gid)
        except PermissionError:
            return False
    shutil.copystat(original, scratch)
    os.utime(scratch)
    return True


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps postedit's other threads and processes from changing a file between its reading and writing."""
    import filelock

    check_writable(path)
    real = path.resolve()
    # This kind of lock leaves no file behind in the user's repository.
    lock = filelock.SoftFileLock(real.with_name(f".{real.name}.lock"))
    try:
        lock.acquire(timeout=_LOCK_SECONDS)
    except filelock.Timeout:
        raise UserError(
            f"{path}: another postedit is writing it. If none is running, remove {lock.lock_file}."
        ) from None
    try:
        yield
    finally:
        lock.release()


def flush(path: Path) -> None:
    """Forces a file, or every file below a folder, to disk, so that a rename cannot outrun it."""
    for file in filter(Path.is_file, [path, *path.rglob("*")]):
        with file.open("rb+") as stream:
            os.fsync(stream.fileno())


def output_path(name: str, endings: Sequence[str], inputs: Iterable[str | Path] = ()) -> Path:
    """Checks an `--output` before any work is done. `inputs` are files that it would lose data to replace."""
    path = Path(name)
    if path.suffix.lower() not in endings:
        raise UserError(f"{name}: cannot write this format. End the name in {', '.join(endings)}.")
    check_writable(path)
    if path.exists() and any(Path(file).exists() and path.samefile(file) for file in inputs):
        raise UserError(f"{name}: is an input of this command, and would be lost. Choose another --output.")
    return path
