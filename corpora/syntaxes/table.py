"""The one table of grammars, by the names that `Details.formats` and `postedit.yaml` give them."""

import functools

from corpora.syntaxes import (
    android,
    apple,
    dotnet,
    fluent,
    flutter,
    go_template,
    i18next,
    icu,
    java,
    java_printf,
    laravel,
    own_pattern,
    printf,
    python_brace,
    qt,
    rails,
    shell,
    symfony,
    vue,
    webextension,
)
from corpora.syntaxes.grammar import Grammar

SYNTAXES: dict[str, tuple[Grammar, ...]] = {
    "android": (java_printf.WHERE_FORMATTED, android.NUMBERING),
    "apple": (apple.GRAMMAR,),
    "braces": (icu.POSSIBLE,),
    "dotnet": (dotnet.GRAMMAR,),
    "fluent": (fluent.GRAMMAR,),
    "flutter": (flutter.GRAMMAR,),
    "go-template": (go_template.GRAMMAR,),
    "i18next": (i18next.GRAMMAR,),
    "icu": (icu.GRAMMAR,),
    "java": (java.GRAMMAR,),
    "java-printf": (java_printf.GRAMMAR,),
    "laravel": (laravel.GRAMMAR,),
    "properties": (java.GRAMMAR, java_printf.WHERE_FORMATTED),
    "qt": (qt.GRAMMAR,),
    "rails": (rails.GRAMMAR,),
    "symfony": (symfony.GRAMMAR,),
    "vue": (vue.GRAMMAR,),
    "webextension": (webextension.GRAMMAR,),
    # The other flags of gettext, without their "-format".
    "csharp": (dotnet.GRAMMAR,),
    "kde": (qt.GRAMMAR,),
    "python-brace": (python_brace.GRAMMAR,),
    "qt-plural": (qt.GRAMMAR,),
    "sh": (shell.GRAMMAR,),
    **{name: (grammar,) for name, grammar in printf.GRAMMARS.items()},
}


def refusal(name: str) -> str:
    """Returns why a user cannot name a syntax so, or nothing."""
    if name.startswith(own_pattern.PREFIX):
        return own_pattern.refusal(name.removeprefix(own_pattern.PREFIX))
    if name in SYNTAXES:
        return ""
    return f"{name} is no syntax; choose among {', '.join(sorted(SYNTAXES))}, or write pattern:REGEX"


@functools.lru_cache(256)
def grammars(formats: frozenset[str]) -> tuple[Grammar, ...]:
    """Returns those that `formats` names. The user's own patterns come first, and so have the first claim."""
    names = sorted(formats)
    patterns = (
        name.removeprefix(own_pattern.PREFIX) for name in names if name.startswith(own_pattern.PREFIX)
    )
    found = [*map(own_pattern.grammar, patterns)]
    found += [grammar for name in names for grammar in SYNTAXES.get(name, ())]
    # aapt2 passes over plurals, arrays, and strings that say formatted="false".
    if "unnumbered" in formats and android.NUMBERING in found:
        found.remove(android.NUMBERING)
    return tuple(dict.fromkeys(found))


@functools.lru_cache(256)
def ruled_out(formats: frozenset[str]) -> str:
    """Returns the signs that a flag such as gettext's `no-c-format` declares to be plain text."""
    denied = (name.removeprefix("no-") for name in formats if name.startswith("no-"))
    return "".join(grammar.settles for name in denied for grammar in SYNTAXES.get(name, ()))


@functools.lru_cache(256)
def signs(formats: frozenset[str]) -> str | None:
    """Returns the `signs` of all the grammars that `formats` names."""
    own = [grammar.signs for grammar in grammars(formats)]
    return None if None in own else "".join(filter(None, own))
