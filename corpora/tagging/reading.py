"""Reads any CORPUS: a WMT prefix, a table, a localisation file, a pair of files, or a public corpus."""

import dataclasses
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

from configs.errors import UserError
from configs.reading import PLAIN, Reading
from corpora import languages, localisation, tables
from corpora.segments import Corpus, Details, Segment, checked
from corpora.tables.table import Table
from corpora.tagging import edited_copy, mqm, table_labels, wmt
from corpora.tagging.public.mlqe_pe import read_public

EXAMPLE = Path(__file__).with_name("example.tsv")
"""A small English-German corpus. Its sources, translations and post-edits are all model-written."""

_COLUMNS = ("id", "source", "translation", "post_edit")
_TABLE_ROWS = 4096
_KEPT_SEGMENTS = 20_000

Reader = Callable[[], Iterator[Segment]]


@dataclasses.dataclass(frozen=True)
class Stream:
    """A corpus that has been read through once without a fault. Each pass over a large one reads it again."""

    size: int
    tokenized: bool
    segments: Reader


def read_corpus(name: str | Path, reading: Reading = PLAIN) -> Corpus:
    own_name, tokenized, read = _reader(str(name), reading, with_ratings=True)
    return Corpus(own_name, list(read()), tokenized)


def stream_corpus(name: str, reading: Reading = PLAIN) -> Stream:
    """Leaves out any ratings, which tagging has no use for."""
    _, tokenized, read = _reader(name, reading, with_ratings=False)
    segments = read()
    kept = list(itertools.islice(segments, _KEPT_SEGMENTS))
    rest = sum(1 for _ in segments)
    return Stream(len(kept) + rest, tokenized, read if rest else kept.__iter__)


def files_of(name: str) -> list[Path]:
    """Returns the files that a CORPUS may be read from."""
    prefix = Path(name).with_suffix("") if Path(name).suffix[1:] in wmt.ENDINGS else name
    return [Path(name), *_pair(name), *(Path(f"{prefix}.{ending}") for ending in wmt.ENDINGS)]


def _reader(name: str, reading: Reading, with_ratings: bool) -> tuple[str, bool, Reader]:
    """Returns the corpus's name, whether it is tokenized, and what reads it."""
    path = Path(name)
    if pair := _pair(name):
        return (
            name,
            False,
            lambda: edited_copy.paired(_raw(pair[0], reading), _edited(pair[1], reading), name),
        )
    if _is_raw(path):
        return name, False, lambda: _raw(path, reading, with_ratings)
    is_prefix = any(Path(f"{name}.{ending}").exists() for ending in wmt.ENDINGS)
    if is_prefix or (path.is_file() and path.suffix[1:] in wmt.ENDINGS):
        prefix = name if is_prefix else str(path.with_suffix(""))
        return prefix, True, lambda: wmt.read_prefix(prefix, reading.encoding)
    if name.startswith("mlqe-pe/"):
        return name, True, lambda: iter(read_public(name).segments)
    problem = "not a corpus" if path.exists() else f"no such file, and no {name}.src"
    raise UserError(
        f"{name}: {problem}. Give a table ({', '.join(tables.ENDINGS)}), a localisation file, the "
        "prefix of .src and .mt files, or a name such as mlqe-pe/ro-en/dev."
    )


def _is_raw(path: Path) -> bool:
    return path.suffix.lower() in (*tables.READ_ENDINGS, *localisation.FORMATS)


def _pair(name: str) -> list[Path]:
    """Returns the two files of `TRANSLATED+EDITED`, or none."""
    splits = ([Path(name[:i]), Path(name[i + 1 :])] for i, sign in enumerate(name) if sign == "+")
    return [] if Path(name).exists() else next((pair for pair in splits if all(map(_is_raw, pair))), [])


def _edited(path: Path, reading: Reading) -> Iterator[Segment]:
    """In a review table, the edited text is the `post_edit`. A row that has none has not been edited."""
    is_review = not localisation.format_of(path) and any(
        table.has("post_edit")
        for table in tables.read_parts(path, ("source", "translation"), reading, _TABLE_ROWS)
    )
    for segment in _raw(path, reading):
        yield dataclasses.replace(segment, translation=segment.post_edit or "") if is_review else segment


def _raw(path: Path, reading: Reading, with_ratings: bool = False) -> Iterator[Segment]:
    if localisation.format_of(path):
        yield from localisation.segments(path, reading)
        return
    numbers = itertools.count(1)
    parts = tables.read_parts(path, ("source", "translation"), reading, _TABLE_ROWS)
    for table in parts:
        table.check_texts(_COLUMNS)
        if with_ratings and table_labels.is_mqm(table):
            rows = (row for part in itertools.chain([table], parts) for row in table_labels.mqm_rows(part))
            yield from (checked(segment, str(path)) for segment in mqm.segments(mqm.from_rows(rows)))
        else:
            segments = list(_rows(table, numbers, reading))
            yield from table_labels.rated(segments, table) if with_ratings else segments


def _rows(table: Table, numbers: Iterator[int], reading: Reading) -> Iterator[Segment]:
    post_edited = table.has("post_edit")
    codes = [languages.normalised(code) for code in (reading.source_language, reading.target_language)]
    rows = zip(*map(table.column, _COLUMNS), table.frame.index.tolist(), numbers, strict=False)
    for name, source, translation, post_edit, line, number in rows:
        # An empty cell beside a translation is a row that nobody has post-edited yet.
        known = post_edit.strip() or (post_edited and not translation.strip())
        details = Details(line, codes[0], codes[1])
        yield Segment(name or str(number), source, translation, post_edit if known else None, details=details)
