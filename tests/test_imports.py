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


ROOT = Path(__file__).parents[1]
# Every other folder of `models` is a model's.
MODELS = sorted(
    path.parent.name
    for path in ROOT.glob("models/*/__init__.py")
    if path.parent.name not in ("text", "tagging")
)


def imports(folder):
    """Returns the dotted name of all that the files below a folder import."""
    names = set()
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return names


def insides(names, model):
    """A folder's outside is what its `__init__` exports, and its inside is its files."""
    files = [path for package in ("models", "trainers") for path in (ROOT / package / model).glob("*.py")]
    modules = [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in files]
    return {name for name in names if any(f"{name}.".startswith(f"{module}.") for module in modules)}


@pytest.mark.parametrize("package", ALLOWED)
def test_a_package_imports_only_those_below_it(package):
    imported = {name.split(".")[0] for name in imports(package)}
    assert package in imported
    assert imported & {*ALLOWED, "benchmarks"} <= ALLOWED[package] | {package}
    assert package not in ("configs", "corpora") or not imported & {"tensorflow", "keras"}


@pytest.mark.parametrize("model", MODELS)
def test_a_models_insides_are_imported_by_no_other_model_and_by_nothing_that_they_share(model):
    assert insides(imports(f"models/{model}"), model)
    for folder in (*ROOT.glob("models/*/"), *ROOT.glob("trainers/*/")):
        if folder.name != model:
            assert not insides(imports(folder), model), folder
