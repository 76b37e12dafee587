"""Faults of grammar in any language, like those of a weak machine translation."""

import random

from trainers.material.generated import changes, texts
from trainers.material.generated.texts import Language

_LEAST_WORDS, _WORDS_A_FAULT = 5, 5


def disfluent(text: str, language: Language, rng: random.Random) -> str | None:
    """Makes one fault or several, which may or may not change the meaning."""
    size = len(texts.words(text))
    if size < _LEAST_WORDS:
        return None
    faults = {_misinflected: 4, _wrong_function_word: 3, _misplaced: 3, changes.wrong_word: 1}
    for fault in rng.choices(list(faults), list(faults.values()), k=rng.randint(1, size // _WORDS_A_FAULT)):
        text = fault(text, language, rng) or text
    return text


def _misinflected(text: str, language: Language, rng: random.Random) -> str | None:
    choices = [(word, forms) for word in texts.words(text) if (forms := language.other_forms(word[0]))]
    if not choices:
        return None
    word, forms = rng.choice(choices)
    return texts.replaced(text, word.span(), rng.choice(forms))


def _wrong_function_word(text: str, language: Language, rng: random.Random) -> str | None:
    """Replaces a function word, drops it, or puts another before it."""
    if not (found := [word for word in texts.words(text) if word[0] in language.function_words]):
        return None
    word, other = rng.choice(found), rng.choice(language.function_words)
    return texts.replaced(text, word.span(), rng.choice([other, other, "", texts.joined(other, word[0])]))


def _misplaced(text: str, _: Language, rng: random.Random) -> str | None:
    """Moves one word or two past the next few."""
    found = texts.words(text)[1:]
    if len(found) < 2:
        return None
    first = rng.randrange(len(found) - 1)
    sizes = rng.sample([rng.randint(1, 2), rng.randint(1, 4)], 2)
    middle = min(first + sizes[0], len(found) - 1)
    last = min(middle + sizes[1], len(found)) - 1
    one, other = (found[first].start(), found[middle - 1].end()), (found[middle].start(), found[last].end())
    return texts.swapped(text, one, other)
