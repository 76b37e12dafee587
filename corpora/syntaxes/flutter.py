"""Flutter's ARB. It is ICU without quoting or `#`, and `=1` is only another name for `one`."""

from collections.abc import Iterator

from corpora.syntaxes import choices, icu, icu_parser
from corpora.syntaxes.choices import Choice, Message
from corpora.syntaxes.grammar import Broken, Code, Grammar

_DIALECT = icu_parser.Dialect(None, None, has_pound=False)
_FORMS = {"=0": "zero", "=1": "one", "=2": "two"}


def _codes(text: str, _source: str) -> list[Code]:
    return [code._replace(kind="") for code in icu_parser.parse(text, _DIALECT).codes]


def _message(text: str) -> Message:
    return _by_form(icu_parser.parse(text, _DIALECT).message)


def _by_form(message: Message) -> Message:
    return [part if isinstance(part, str) else _choice_by_form(part) for part in message]


def _choice_by_form(choice: Choice) -> Choice:
    branches = {_FORMS.get(key, key): _by_form(branch) for key, branch in choice.branches.items()}
    if exact := [key for key in branches if key[0] == "="]:
        raise Broken(f"{exact[0]} is no plural form in Flutter, which knows only =0, =1 and =2")
    return choice._replace(branches=branches)


def _faults(text: str, source: str) -> Iterator[str]:
    ours, theirs = icu_parser.parse(text, _DIALECT), icu_parser.parse(source, _DIALECT)
    if "#" not in source:
        for choice in choices.choices(ours.message):
            if choice.kind != "select" and any("#" in branch for branch in choice.branches.values()):
                yield f"# is shown as it stands in Flutter; write {{{choice.name}}}"
    yield from icu.changed_types(ours, theirs)


GRAMMAR = Grammar(_codes, settles="{", faults=_faults, message=_message)
