"""Which syntax a catalogue is in, where its container, such as JSON or YAML, does not say."""

import collections
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple


class _Signs(NamedTuple):
    # What only this syntax writes, and what it shares with others.
    own: str
    shared: str
    packages: tuple[str, ...]


_BRACED = r"(?<![{%$])\{\w+\}(?!\})"
_DOUBLED = r"\{\{-? *\w[\w.]* *[,}]"
# Where the signs are as strong for two, the first wins.
_SIGNS = {
    "icu": _Signs(
        r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,",
        _BRACED,
        (
            "intl-messageformat",
            "react-intl",
            "@formatjs/intl",
            "next-intl",
            "use-intl",
            "svelte-i18n",
            "ember-intl",
            "i18next-icu",
            "@lingui/core",
            "@messageformat/core",
            "messageformat",
        ),
    ),
    "vue": _Signs(
        r"\{ *'[^']+' *\}|(?<!\w)@(?:\.[a-z]+)?:[\w({]| \| [^|{]*(?<!\{)\{(?:count|n)\}",
        rf"{_BRACED}| \| ",
        ("vue-i18n", "@nuxtjs/i18n", "petite-vue-i18n"),
    ),
    "i18next": _Signs(r"\$t\([\w.:]+", _DOUBLED, ("i18next", "react-i18next", "next-i18next")),
    "go-template": _Signs(r"\{\{-? *\.[A-Za-z]", "", ("github.com/nicksnyder/go-i18n",)),
    "rails": _Signs(r"%\{\w+\}", "", ("rails", "rails-i18n")),
    "laravel": _Signs("", r"(?<![^\s(\"'>]):[a-z][a-z_]+\b", ("laravel/framework",)),
    "symfony": _Signs(r"(?<![\w%])%[a-z_]{3,}%(?!\w)", "", ("symfony/translation",)),
}
_PRINTF = r"%(?:\d\$|\(\w+\))?[sd](?![\w%])"


def syntax_of(sources: Iterable[str], packages: Collection[str] = ()) -> frozenset[str]:
    """Returns the `Details.formats` of a catalogue, which is empty if nothing tells.

    `sources` are its source texts. `packages` are the dependencies that the nearest manifest names.
    """
    texts = [text for text in sources if re.search(r"[{%$@:|]", text)]
    own = {name: _count(signs.own, texts) for name, signs in _SIGNS.items()}
    shared = {name: _count(signs.shared, texts) for name, signs in _SIGNS.items()}
    votes = collections.Counter({name: own[name] + shared[name] for name in _SIGNS})
    most = max(*votes.values(), _count(_PRINTF, texts))
    # One odd string does not decide for a catalogue whose other strings are written in another way.
    likely = [name for name in _SIGNS if 2 * votes[name] >= most]
    installed = [name for name in likely if not set(_SIGNS[name].packages).isdisjoint(packages)]
    evident = [name for name in likely if own[name]]
    if candidates := [name for name in installed if name in evident] or evident or installed:
        return frozenset({max(candidates, key=lambda name: (own[name], votes[name]))})
    if "laravel" in likely and votes["laravel"]:
        return frozenset({"laravel"})
    # A source that quotes an argument would not work in ICU.
    if "icu" in likely and votes["icu"] and not _count(r"(?<!')'\{\w+\}", texts):
        return frozenset({"braces"})
    return frozenset()


def _count(pattern: str, texts: list[str]) -> int:
    search = re.compile(pattern).search
    return sum(1 for text in texts if search(text)) if pattern else 0
