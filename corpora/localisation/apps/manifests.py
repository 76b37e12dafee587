"""What a project's own manifests say of its catalogues."""

import re
from pathlib import Path

from corpora.localisation.path_patterns import clone_of, whole

# Each is searched and not parsed, so that a fault in a manifest stops no check.
_DEPENDENCIES = {
    "package.json": r'"(@?[\w./-]+)"\s*:\s*"',
    "composer.json": r'"([\w.-]+/[\w.-]+)"\s*:\s*"',
    "Gemfile": r"""(?m)^\s*gem\s*["']([\w-]+)""",
    "go.mod": r"(?m)^(?:require)?[ \t]*([\w./-]+?)(?:/v\d+)? v\d",
}


def packages(path: Path) -> frozenset[str]:
    """Returns the dependencies in the nearest manifest of each kind. Only PHP reads a PHP file."""
    kinds = ["composer.json"] if path.suffix == ".php" else _DEPENDENCIES
    found = (re.findall(_DEPENDENCIES[kind], _nearest(path, kind)) for kind in kinds)
    return frozenset(name for names in found for name in names)


def source_language(path: Path) -> str:
    """A browser extension names it in its manifest, and a Flutter app by its template."""
    named = None
    if path.suffix == ".arb":
        template = r"""(?m)^template-arb-file:\s*["']?(?:[\w-]*?_)?([a-z]{2,3}(?:_[A-Z]\w+)?)\.arb"""
        named = re.search(template, _nearest(path, "l10n.yaml"))
        named = named if named and named[1] not in ("app", "l10n") else None
    elif (locales := whole(path).parent.parent).name == "_locales":
        named = re.search(r'"default_locale"\s*:\s*"([\w-]+)"', _text(locales.with_name("manifest.json")))
    return named[1] if named else ""


def flutter_escapes(path: Path) -> bool:
    """Tells whether an apostrophe quotes, as it does in ICU."""
    return bool(re.search(r"(?m)^use-escaping:\s*true", _nearest(path, "l10n.yaml")))


def _nearest(path: Path, name: str) -> str:
    path = whole(path)
    top = clone_of(path.parent)
    for folder in path.parents:
        if (text := _text(folder / name)) or folder == top:
            return text
    return ""


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""
    except OSError:
        return ""
