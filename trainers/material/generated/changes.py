"""Changes to a text in any language. Each returns None where it cannot apply."""

import random
import re
from collections.abc import Callable

from trainers.material.generated import lexicon, texts
from trainers.material.generated.texts import Language

Change = Callable[[str, Language, random.Random], str | None]

_CLAUSE_END = re.compile(r"[,;:.!?،।] +|[，；。！？、](?=.)")
_FINAL_STOP = re.compile(r"[.!?:。！？।؟…]*$")


def wrong_word(text: str, language: Language, rng: random.Random) -> str | None:
    """Prefers a word that was seen between the same neighbours, so that the text stays fluent."""
    found = texts.words(text)
    if not (content := language.content(found)):
        return None
    i = rng.choice(content)
    previous, word, following = ["", *(word[0] for word in found), ""][i : i + 3]
    others = [other for other in language.between(previous, following) if _differs(word, other)]
    alike = [other for other in others if other[-1] == word[-1]]
    other = rng.choice(alike or others) if others else language.like(word, rng)
    return texts.replaced(text, found[i].span(), other) if _differs(word, other) else None


def wrong_name(text: str, language: Language, rng: random.Random) -> str | None:
    if not (found := texts.names(text)) or not language.names:
        return None
    name, other = rng.choice(found), rng.choice(language.names)
    return texts.replaced(text, name.span(), other) if _differs(name[0], other) else None


def wrong_number(text: str, _: Language, rng: random.Random) -> str | None:
    if not (found := [word for word in texts.words(text) if re.match("[0-9]", word[0])]):
        return None
    start = rng.choice(found).start()
    old = re.findall("[0-9]+", text[start:])[0]
    at = rng.randrange(len(old))
    ways = [
        old[:at] + rng.choice("123456789") + old[at + 1 :],
        str(rng.randrange(10 ** len(old))),
        rng.choice([old + "0", old[::-1], old[:-1] or "0"]),
    ]
    new = rng.choice(ways)
    return text[:start] + new + text[start + len(old) :] if int(new) != int(old) else None


def omitted_word(text: str, language: Language, rng: random.Random) -> str | None:
    found = texts.words(text)
    content = [found[i] for i in language.content(found)]
    if not content or len(found) < 2:
        return None
    [word] = rng.choices(content, [len(word[0]) for word in content])
    return texts.replaced(text, word.span(), "")


def omitted_name(text: str, _: Language, rng: random.Random) -> str | None:
    found = texts.names(text)
    return texts.replaced(text, rng.choice(found).span(), "") if found else None


def omitted_phrase(text: str, language: Language, rng: random.Random) -> str | None:
    """Takes out a content word with up to three words that lead up to it."""
    found = texts.words(text)
    if len(found) < 5 or not (content := language.content(found)):
        return None
    last = rng.choice(content)
    return texts.replaced(text, (found[max(last - rng.randint(1, 3), 0)].start(), found[last].end()), "")


def omitted_clause(text: str, language: Language, rng: random.Random) -> str | None:
    """The final stop mostly stays, so that its absence is not all that a model learns."""
    bounds = [0, *(end.end() for end in _CLAUSE_END.finditer(text)), len(text)]
    i = rng.randrange(len(bounds) - 1)
    if len(bounds) < 3 or not language.content(texts.words(text[bounds[i] : bounds[i + 1]])):
        return None
    if bounds[i + 1] < len(text):
        return texts.replaced(text, (bounds[i], bounds[i + 1]), "")
    return text[: bounds[i]].rstrip(" ,;:.!?،।，；。！？、") + _stop(text)


def truncated(text: str, language: Language, rng: random.Random) -> str | None:
    found = texts.words(text)
    kept = round(len(found) * rng.uniform(0.2, 0.8))
    if not kept or not language.content(found[kept:]):
        return None
    return text[: found[kept - 1].end()] + (_stop(text) if rng.random() < 0.6 else "")


def added_word(text: str, language: Language, rng: random.Random) -> str | None:
    found = texts.words(text)
    spelled = ["", *(word[0] for word in found)]
    for i in rng.sample(range(1, len(found)), max(len(found) - 1, 0)):
        if others := [word for word in language.between(*spelled[i : i + 2]) if word not in text]:
            return text[: found[i].start()] + texts.joined(rng.choice(others), text[found[i].start() :])
    return None


def added_clause(text: str, language: Language, rng: random.Random) -> str | None:
    other = rng.choice(language.texts)
    clause = rng.choice(_CLAUSE_END.split(other))
    if not language.content(texts.words(clause)) or clause in text or len(clause) > len(text) + 40:
        return None
    body = text.removesuffix(_stop(text))
    within = texts.joined(
        body + rng.choice(["", ","]), clause[0].lower() + clause.removesuffix(_stop(clause))[1:]
    )
    return rng.choice([within + _stop(text), texts.joined(text, clause), texts.joined(clause, text)])


def unrelated(text: str, language: Language, rng: random.Random) -> str | None:
    others = [other for other in rng.choices(language.texts, k=8) if _differs(text, other)]
    return min(others, key=lambda other: abs(len(other) - len(text)), default=None)


def shuffled(text: str, _: Language, rng: random.Random) -> str | None:
    words = text.split()
    return " ".join(rng.sample(words, len(words))) if len(words) > 6 else None


def chatter(text: str, _: Language, rng: random.Random) -> str:
    return rng.choice(lexicon.chatter()).format(text)


def slip(text: str, language: Language, rng: random.Random) -> str | None:
    """A fault of form, which leaves the meaning as it is."""
    if not (found := texts.words(text)):
        return None
    word = rng.choice(found)
    start, end = word.span()
    ways = [text.lower(), text[0].lower() + text[1:], text.removesuffix(_stop(text))]
    if len(found) > 3:
        ways += [text[:end] + rng.choice(",,;.") + text[end:], text.replace(",", "")]
        if not word[0][0].isdigit():
            ways.append(texts.joined(text[:end], text[start:]))
    if language.is_english:
        ways += [
            re.sub(r"\b(?:the|an?) ", "", text, count=1),
            re.sub(r"\b(the|a) (\w+)", r"\2 \1", text, count=1),
        ]
    if len(word[0]) > 5 and word[0].isalpha():
        at = rng.randrange(start + 1, end - 2)
        ways += [text[:at] + text[at + 1 :], text[:at] + text[at + 1] + text[at] + text[at + 2 :]]
        ways.append(text[:at] + text[at] + text[at:])
    return rng.choice([way for way in ways if way != text] or [None])


def _stop(text: str) -> str:
    return _FINAL_STOP.findall(text)[0]


def _differs(word: str, other: str) -> bool:
    """Two forms of one word do not, nor do two English words that can mean the same."""
    word, other = word.lower(), other.lower()
    if word[:4] == other[:4] or word in other or other in word:
        return False
    return other not in lexicon.partners("alike").get(word, ())
