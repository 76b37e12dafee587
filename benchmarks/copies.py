"""Makes a large corpus from a small one."""

import random
from collections.abc import Sequence
from pathlib import Path

from corpora.segments import split_at_spaces


def write_copies(
    prefix: str, large: Path, size: int, endings: Sequence[str] = ("src", "mt", "pe", "tags")
) -> None:
    """Each copy respells a tenth of the vocabulary, so that the tables grow as they would on new text."""
    texts = {
        e: list(map(split_at_spaces, Path(f"{prefix}.{e}").read_text("utf-8").splitlines())) for e in endings
    }
    vocabulary = sorted({word for e in endings if e != "tags" for words in texts[e] for word in words})
    for ending, lines in texts.items():
        with Path(f"{large}.{ending}").open("w", encoding="utf-8") as stream:
            for copy, start in enumerate(range(0, size, len(lines))):
                changed = random.Random(copy).sample(vocabulary, len(vocabulary) // 10 * (ending != "tags"))
                new = {word: f"{word}{copy}" for word in changed}
                stream.writelines(
                    " ".join(map(new.get, words, words)) + "\n" for words in lines[: size - start]
                )
