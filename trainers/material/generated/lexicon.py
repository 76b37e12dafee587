"""The model-written word lists that changes to English text draw on."""

import collections
import functools
import re
from collections.abc import Iterator
from pathlib import Path


@functools.cache
def sets(section: str) -> list[list[str]]:
    """Returns the sets of words in one section of english_words.txt."""
    text = Path(__file__).with_name("english_words.txt").read_text(encoding="utf-8")
    body = text.partition(f"[{section}]")[2].partition("[")[0]
    return [
        [word.replace("_", " ") for word in one.split()] for one in re.split("[;\n]", body) if one.strip()
    ]


@functools.cache
def words(section: str) -> list[str]:
    return [word for one in sets(section) for word in one]


@functools.cache
def partners(section: str) -> dict[str, list[str]]:
    """Maps each form of a word, in lower case, to the same form of the others in its sets."""
    found: dict[str, list[str]] = collections.defaultdict(list)
    for one in sets(section):
        for alike in zip(*map(forms, one), strict=True):
            for word in alike:
                found[word.lower()] += [other for other in alike if other != word]
    return dict(found)


def forms(phrase: str) -> Iterator[str]:
    """Yields a phrase with each regular ending on its first word. Many of these are no English."""
    word, space, rest = phrase.partition(" ")
    stem = word[:-1] + "i" if re.search("[^aeiou]y$", word) else word
    plural = stem + "es" if re.search("(i|s|sh|ch|x)$", stem) else word + "s"
    endings = [stem.removesuffix("e") + ending for ending in ("ed", "er", "est")]
    for form in (word, plural, *endings, word.removesuffix("e") + "ing", stem + "ly"):
        yield form + space + rest


@functools.cache
def chatter() -> list[str]:
    return Path(__file__).with_name("chatter.txt").read_text(encoding="utf-8").splitlines()[1:]
