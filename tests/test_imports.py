"""Imports point one way."""

import ast
from pathlib import Path

import pytest

ALLOWED = {
    "configs": set(),
    "corpora": {"configs"},
    "models": {"configs", "corpora"},
    "serving": {"configs", "corpora"},
    "export": {"configs", "corpora", "models", "serving"},
    "trainers": {"configs", "corpora", "models", "serving", "export"},
    "postedit": {"configs", "corpora", "models", "serving", "export", "trainers"},
}


@pytest.mark.parametrize("package", ALLOWED)
def test_a_package_imports_only_those_below_it(package):
    imported = set()
    for path in (Path(__file__).parents[1] / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.split(".")[0])
    assert package in imported
    assert imported & {*ALLOWED, "benchmarks"} <= ALLOWED[package] | {package}
    assert package not in ("configs", "corpora") or not imported & {"tensorflow", "keras"}
