"""The slips of translators and machines, made at random in real strings."""

import random
import re
from collections.abc import Sequence

_FULL_WIDTH = str.maketrans("%${}():@|", "％＄｛｝（）：＠｜")
_SIGNS = ("'", "%", "{", "}", '"', "\\", "<", "&", "@", "#", "$", "|")


def mutated(text: str, code: re.Pattern[str], signs: Sequence[str], rng: random.Random) -> str:
    """Makes one change: to a code, beside one, or anywhere. Some changes do no harm."""
    codes = [found for found in code.finditer(text) if found[0].strip()]
    sign = rng.choice([*_SIGNS, *signs, *signs])
    if not codes or rng.random() < 0.25:
        at = rng.choice([0, len(text), rng.randint(0, len(text)), rng.randint(0, len(text))])
        return text[:at] + sign + text[at:]
    one, other = rng.choice(codes), rng.choice(codes)
    if one.end() <= other.start() and rng.random() < 0.3:
        between = text[one.end() : other.start()]
        return text[: one.start()] + other[0] + between + one[0] + text[other.end() :]
    return text[: one.start()] + _damaged(one[0], other[0], sign, rng) + text[one.end() :]


def _damaged(code: str, other: str, sign: str, rng: random.Random) -> str:
    at = rng.randrange(len(code))
    before, character, after = code[:at], code[at], code[at + 1 :]
    return rng.choice(
        [
            "",
            other,
            sign,
            f"{code} {code}",
            code.upper(),
            sign + code,
            code + sign,
            f"'{code}'",
            before + after,
            f"{before} {character}{after}",
            before + character * 2 + after,
            before + character.translate(_FULL_WIDTH) + after,
            before + rng.choice("sdfx019é") + after,
            before + sign + character + after,
        ]
    )
