"""The backslash escapes that Android, Apple and Java share."""

import re

_ESCAPE = re.compile(r"\\(?:[uU]([0-9A-Fa-f]{4})|(.))", re.DOTALL)
_MALFORMED = re.compile(r"(?:[^\\]++|\\[^u]|\\u[0-9A-Fa-f]{4})*+(\\u.{0,4})")
_MEANINGS = {"n": "\n", "t": "\t", "r": "\r", "f": "\f"}


def unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    plain = _ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else _MEANINGS.get(m[2], m[2]), text)
    # A character beyond the first plane is spelled as two escapes.
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def malformed(text: str) -> str:
    """Returns the first Unicode escape that lacks its four digits, if there is one."""
    found = _MALFORMED.match(text) if "\\u" in text else None
    return found[1] if found else ""


def escaped(text: str, special: str, unicode_mark: str = "u", ascii_only: bool = False) -> str:
    """`special` are the signs that the format needs a backslash before."""

    def spelled(sign: str) -> str:
        if sign in special or sign == "\\":
            return f"\\{sign}"
        if sign in "\n\t":
            return {"\n": "\\n", "\t": "\\t"}[sign]
        if sign < " " or sign in "\ufffe\uffff" or (ascii_only and not sign.isascii()):
            units = re.findall("....", sign.encode("utf-16-be").hex().upper())
            return "".join(f"\\{unicode_mark}{unit}" for unit in units)
        return sign

    return "".join(map(spelled, text))
