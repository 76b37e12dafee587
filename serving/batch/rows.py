"""Reads JSON Lines and Parquet in blocks that any worker can take, and tells each row its number.

Beam's own readers do not. The number is a segment's id when it has none, and a version's place in its order.
"""

import contextlib
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from apache_beam.io.filesystems import FileSystems

from configs.errors import UserError
from corpora.files import decoded
from corpora.tables import json_lines

BLOCK_ROWS = 20_000


class Block(NamedTuple):
    path: str
    start: int  # a byte's offset, or a row group
    size: int  # in lines, or rows
    rows_before: int
    lines_before: int


class Row(NamedTuple):
    path: str
    number: int
    line: int
    cells: Any  # by column; or the line's text, if it has a `fault`
    fault: str = ""

    def rejected(self, reason: str) -> dict[str, Any]:
        return {"file": self.path, "line": self.line, "reason": reason, "row": self.cells}


def is_parquet(path: str) -> bool:
    return path.lower().endswith(".parquet")


@contextlib.contextmanager
def parquet_file(path: str) -> Iterator[pq.ParquetFile]:
    with FileSystems.open(path) as stream:
        try:
            yield pq.ParquetFile(stream)
        except pa.ArrowException as error:
            raise UserError(f"{path}: not a readable Parquet file ({error}). Write it again.") from error


def blocks(path: str) -> Iterator[Block]:
    rows = lines = 0
    if is_parquet(path):
        with parquet_file(path) as file:
            for group in range(file.num_row_groups):
                size = file.metadata.row_group(group).num_rows
                yield Block(path, group, size, rows, rows)
                rows += size
        return
    with FileSystems.open(path) as stream:
        offset = 0
        while block := list(itertools.islice(iter(stream.readline, b""), BLOCK_ROWS)):
            yield Block(path, offset, len(block), rows, lines)
            offset, lines = offset + sum(map(len, block)), lines + len(block)
            rows += sum(map(_is_filled, block))


def read(block: Block) -> Iterator[Row]:
    numbers = itertools.count(block.rows_before + 1)
    if is_parquet(block.path):
        with parquet_file(block.path) as file:
            for batch in file.iter_batches(4096, [block.start]):
                yield from (
                    Row(block.path, n, n, cells) for cells, n in zip(batch.to_pylist(), numbers, strict=False)
                )
        return
    with FileSystems.open(block.path) as stream:
        stream.seek(block.start)
        for line in range(block.lines_before + 1, block.lines_before + block.size + 1):
            if _is_filled(data := stream.readline()):
                cells: Any
                try:
                    text = decoded(data, "the row", "utf-8").removeprefix("\ufeff")
                    cells, fault = json_lines.parse_line(text, "the row"), ""
                except UserError as error:
                    cells = data.decode(errors="replace").strip()
                    fault = "the row: not UTF-8 text." if "--encoding" in str(error) else str(error)
                yield Row(block.path, next(numbers), line, cells, fault)


def _is_filled(line: bytes) -> bool:
    return bool(line.removeprefix(b"\xef\xbb\xbf").strip())
