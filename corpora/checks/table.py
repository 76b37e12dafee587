"""The one table of rules. `check`, `review`, `tag`, SARIF and the manual's table all read it."""

from corpora.checks import (
    address,
    code,
    consistency,
    date,
    doubled,
    empty,
    encoding,
    flaws,
    fuzzy,
    glossary,
    language,
    length,
    link,
    mnemonic,
    name,
    number,
    placeholder,
    plural,
    punctuation,
    spelling,
    untranslated,
    whitespace,
)
from corpora.checks.rule import Level, Rule, Scope

ERROR, NOTE, UNFINISHED = Level.ERROR, Level.NOTE, Level.UNFINISHED
TEXT, STRING, FILE, PROJECT = Scope.TEXT, Scope.STRING, Scope.FILE, Scope.PROJECT

_RULES = (
    Rule(
        "untranslated",
        "the source was copied",
        ERROR,
        TEXT,
        untranslated.faults,
        takes_terms=True,
        excuse=untranslated.borrowed,
    ),
    Rule("placeholder", "a placeholder or a tag is lost, added or broken", ERROR, TEXT, placeholder.faults),
    Rule("number", "a number is lost, changed or added", ERROR, TEXT, number.faults),
    Rule("address", "a URL or an e-mail address is lost or changed", ERROR, TEXT, address.faults),
    Rule("language", "the translation is in another language", ERROR, TEXT, language.faults),
    Rule("glossary", "a term does not follow the glossary", ERROR, TEXT, glossary.faults, takes_terms=True),
    Rule("plural", "a plural form is missing", ERROR, STRING, plural.faults),
    Rule("length", "the translation is too long", ERROR, STRING, length.faults),
    Rule("whitespace", "white space at the start or the end is lost", ERROR, STRING, whitespace.faults),
    Rule("encoding", "the text is encoded or escaped twice", ERROR, STRING, encoding.faults),
    Rule("mnemonic", "the & of a menu's key is lost or doubled", ERROR, STRING, mnemonic.faults),
    Rule("link", "a Markdown link is broken", ERROR, STRING, link.faults),
    Rule("code", "code in backticks, or a file filter, is changed", ERROR, STRING, code.faults),
    Rule("date", "the letters of a date pattern are translated", ERROR, STRING, date.faults),
    Rule("file", "the file is broken, or its platform misreads it", ERROR, FILE, flaws.broken),
    Rule("meaning", "the meaning is likely wrong", ERROR, PROJECT, None),
    Rule("name", "an acronym or a product's name is changed", NOTE, FILE, name.faults, takes_terms=True),
    Rule("doubled", "a word stands twice", NOTE, TEXT, doubled.faults),
    Rule("punctuation", "the sentence ends with another mark", NOTE, TEXT, punctuation.faults),
    Rule("spelling", "a word is not in the dictionary", NOTE, PROJECT, spelling.faults, takes_terms=True),
    Rule("obsolete", "the source has no such string to translate", NOTE, FILE, flaws.obsolete),
    Rule("consistency", "the same text is translated differently", NOTE, PROJECT, consistency.faults),
    Rule("empty", "not translated yet", UNFINISHED, STRING, empty.faults),
    Rule("fuzzy", "marked fuzzy", UNFINISHED, STRING, fuzzy.faults),
)

RULES = {rule.name: rule for rule in _RULES}
