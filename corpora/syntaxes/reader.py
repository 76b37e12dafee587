"""Reads the texts of one string by the grammars that it declares, and guesses at what they leave."""

from collections.abc import Iterator

from corpora.syntaxes import guess, icu, icu_parser, table
from corpora.syntaxes.grammar import LONE_PERCENT, Broken, Code, Grammar, blanked

# It is no sign of any grammar, and as with a digit, a percent sign after it is that of a percentage.
_CLAIMED = "①"


class Reader:
    """`source` is the source's text, and `others` that of its other plural forms."""

    def __init__(self, formats: frozenset[str], source: str, translation: str = "", others: str = "") -> None:
        self._source = source
        self._all_forms = f"{source} {others}" if others and others != source else source
        self.grammars = [grammar for grammar in table.grammars(formats) if self._suits(grammar)]
        settled = table.ruled_out(formats) + "".join(grammar.settles for grammar in self.grammars)
        if "{" not in settled and icu_parser.HAS_CHOICE.search(source) and self._suits(icu.UNDECLARED):
            self.grammars.append(icu.UNDECLARED)
            settled += icu.UNDECLARED.settles
        self._guess = guess.Guess(self._unclaimed(self._all_forms), translation, settled)

    def codes(self, text: str) -> list[Code]:
        """Returns the codes of a text in order. Raises `Broken` for one that its platform refuses."""
        found, rest = self._declared(text)
        return sorted(found + self._guess.codes(rest), key=lambda code: code.start)

    def codes_or_guess(self, text: str) -> list[Code]:
        try:
            return self.codes(text)
        except Broken:
            found = guess.Guess(self._all_forms, text, "").codes(text)
            return sorted(found, key=lambda code: code.start)

    def faults(self, text: str) -> Iterator[str]:
        """Yields what is wrong with a text that can be read, apart from which arguments it has."""
        for grammar in self.grammars:
            yield from grammar.faults(text, self._source)
        if self._guess.leaves_percent_alone(text):
            yield LONE_PERCENT

    def _suits(self, grammar: Grammar) -> bool:
        """A source that the platform would refuse shows that the program does not read it in this way."""
        try:
            if not grammar.applies(self._all_forms):
                return False
            grammar.codes(self._source, self._source)
        except Broken:
            return False
        return True

    def _declared(self, text: str) -> tuple[list[Code], str]:
        """Returns the codes that the grammars find, and the text without them."""
        found: list[Code] = []
        for grammar in self.grammars:
            if own := grammar.codes(text, self._all_forms if grammar.message is None else self._source):
                found += own
                text = blanked(text, sorted((code.start, code.end) for code in own), _CLAIMED)
        return found, text

    def _unclaimed(self, text: str) -> str:
        try:
            return self._declared(text)[1]
        except Broken:
            return text
