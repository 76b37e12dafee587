"""Changes to English text. Made on either side, they give an error in any language pair."""

import itertools
import random
import re

from trainers.material.generated import lexicon, texts
from trainers.material.generated.texts import Language

_AUXILIARY = re.compile(
    r"\b(?:is|are|was|were|am|will|would|can|could|should|must|may|might"
    r"|(?:has|have|had)(?= \w+(?:ed|en)\b))\b"
    r"(?= \w)(?! (?:I|you|he|she|it|we|they|there)\b)|['’](?:m|re|ll|ve)\b|(?<=\b[Ii]t)['’]s\b"
)
_NEGATION = re.compile(
    r"\b(?:[Cc]an(?:not|['’]t)|[Ww]on['’]t|[Dd]o(?: not|n['’]t) |[Nn]ever |no longer |[Nn]ot )|n['’]t\b"
)
_NEGATIVE = re.compile(
    r"\b(?:no|not|never|nor|nothing|nobody|cannot|without|unable)\b|n['’]t\b", re.IGNORECASE
)
_CONTRACTED = {"is", "are", "was", "were", "would", "could", "should", "has", "have"}
_PRESENT = re.compile(
    r"\b(?:I|[Ww]e|[Yy]ou|[Tt]hey) (?=[a-z]{3,}\b)(?!did|had|also|just|all|\w+ed\b|\w+ly\b)"
)
_NUMBER = re.compile(r"(?<= )\d+(?:[.,]\d+)*\b")
_LONE_NOUN = re.compile(r"(?<=\b[Tt]he )[a-z]{3,}(?=[.,]| (?:of|to|in|on|is|was|has|had|the|[a-z]+ed)\b)")
# A few words with no "and", "or" or comma among them.
_RELATION = re.compile(r"(?: (?!(?:and|or|with)\b)[a-z]+){1,6} ")
_PREFIXES = ("un", "in", "im", "dis", "non-", "de", "ir")
_COMMANDS = set(lexicon.words("opposites")[:120]) | {
    "use",
    "select",
    "set",
    "run",
    "display",
    "change",
    "edit",
}


def negation(text: str, language: Language, rng: random.Random) -> str | None:
    """Takes a negation out, or puts one in."""
    if found := list(_NEGATION.finditer(text)):
        word = rng.choice(found)
        return texts.replaced(text, word.span(), {"can": "can", "won": "will"}.get(word[0][:3].lower(), ""))
    if _NEGATIVE.search(text):
        return re.sub(r"\bno (?=[a-z])", "some ", re.sub(r"^Unable", "Able", text), count=1)
    choices = [
        text[: subject.end()] + "don't " + text[subject.end() :] for subject in _PRESENT.finditer(text)
    ]
    auxiliaries = list(_AUXILIARY.finditer(text))
    if auxiliaries:
        choices = []
    for verb in auxiliaries:
        ways = [" not", " not", " not", " never", " no longer", "n't" if verb[0] in _CONTRACTED else " not"]
        choices.append(text[: verb.end()] + rng.choice(ways) + text[verb.end() :])
    for word in texts.words(text)[1:]:
        after_helper = re.search(
            r"\b(?:is|are|was|were|be|been|has|have|had|the|a|an|of) (?:\w+ly )?$", text[: word.start()]
        )
        if not after_helper and (base := _base_of_past(word[0], language)):
            choices.append(
                texts.replaced(text, word.span(), f"{rng.choice(['did not', 'did not', 'failed to'])} {base}")
            )
    if not choices and text.partition(" ")[0].lower() in _COMMANDS and " " in text:
        return rng.choice(["Do not ", "Don't ", "Never "]) + text[0].lower() + text[1:]
    return rng.choice(choices) if choices else None


def antonym(text: str, language: Language, rng: random.Random) -> str | None:
    choices = _swaps(text, "opposites", language)
    for word in texts.words(text):
        lower = word[0].lower()
        others = [lower.removeprefix(p) if lower.startswith(p) else p + lower for p in _PREFIXES]
        choices += [
            [texts.replaced(text, word.span(), other)]
            for other in others
            if min(len(other), len(lower)) > 3 and language.counts[other] > 1
        ]
    return _one_of(choices, rng)


def another_of_its_kind(text: str, language: Language, rng: random.Random) -> str | None:
    """Tuesday for Monday, or a folder for a file."""
    return _one_of(_swaps(text, "kinds", language), rng)


def added_modifier(text: str, _: Language, rng: random.Random) -> str | None:
    modifiers = lexicon.words("modifiers")
    adverbs, adjectives = modifiers[: modifiers.index("new")], modifiers[modifiers.index("new") :]
    places = [
        (m.end(), adjectives)
        for m in re.finditer(r"\b(?:[Tt]he|[Aa]ll|his|her|their|your|my) (?=[a-z])", text)
    ]
    places += [
        (m.end(), adverbs) for m in re.finditer(r" (?=[a-z]{3,}ed\b)|\b(?:will|can|is|are) (?=[a-z])", text)
    ]
    if not places:
        return None
    place, choices = rng.choice(places)
    word = rng.choice(choices)
    return None if word in text else f"{text[:place]}{word} {text[place:]}"


def swapped_roles(text: str, _: Language, rng: random.Random) -> str | None:
    """Swaps two names, numbers or nouns that are no members of one list: the man bit the dog."""
    choices = [
        texts.swapped(text, first.span(), second.span())
        for found in (texts.names(text), list(_NUMBER.finditer(text)), list(_LONE_NOUN.finditer(text)))
        for first, second in itertools.pairwise(found)
        if first[0] != second[0] and _RELATION.fullmatch(text, first.end(), second.start())
    ]
    return rng.choice(choices) if choices else None


def other_gender(text: str, _: Language, rng: random.Random) -> str | None:
    """It is an error only where the other language tells "he" from "she"."""
    found = [word for word in texts.words(text) if word[0].lower() in ("he", "she")]
    if not found:
        return None
    word = rng.choice(found)
    return texts.replaced(text, word.span(), "she" if word[0].lower() == "he" else "he")


def synonym(text: str, language: Language, rng: random.Random) -> str | None:
    """This one keeps the meaning."""
    return _one_of(_swaps(text, "safe_to_swap", language), rng)


def _swaps(text: str, section: str, language: Language) -> list[list[str]]:
    """Returns, for each word or pair of words that has partners, the text with each in its place."""
    partners, found, swaps = lexicon.partners(section), texts.words(text), []
    for i, first in enumerate(found):
        for last in found[i : i + 2]:
            phrase = text[first.start() : last.end()].lower()
            # The small words are in nearly every text, and would crowd out the rest.
            if len(found) > 4 and phrase in ("no", *lexicon.words("function")):
                continue
            known = [own for own in partners.get(phrase, ()) if language.counts[own.split()[0].lower()]]
            if known:
                swaps.append([texts.replaced(text, (first.start(), last.end()), other) for other in known])
    return swaps


def _one_of(choices: list[list[str]], rng: random.Random) -> str | None:
    return rng.choice(rng.choice(choices)) if choices else None


def _base_of_past(word: str, language: Language) -> str | None:
    irregular = {past: base for base, past in lexicon.sets("irregular")[1:]}
    if not word.endswith("ed") or not word.islower() or word in irregular:
        return irregular.get(word)
    bases = [word[:-1], word[:-2], word[:-3] + "y" if word.endswith("ied") else word[:-3]]
    return next((base for base in bases if len(base) > 2 and language.counts[base] > 2), None)
