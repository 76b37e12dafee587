"""Imports point one way."""

import ast
import functools
import graphlib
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
# The parts of `corpora` that are folders. Each line may import those above it, and all may import its files.
CORPORA = [
    ("syntaxes",),
    ("tables", "localisation", "histories"),
    ("checks",),
    ("corrections",),
    ("tagging",),
    ("ranking",),
]

ROOT = Path(__file__).parents[1]
# Every other folder of `models` is a model's.
MODELS = sorted(
    path.parent.name
    for path in ROOT.glob("models/*/__init__.py")
    if path.parent.name not in ("text", "tagging")
)


@functools.cache
def imports_of(path):
    """Returns the dotted name of all that a file imports."""
    names = set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return names


def imports(folder):
    return {name for path in (ROOT / folder).rglob("*.py") for name in imports_of(path)}


def part_of(name, folder):
    """Returns the file or the folder, directly within `folder`, that a dotted name lies in."""
    parts, above = name.split("."), folder.relative_to(ROOT).parts
    if tuple(parts[: len(above)]) != above or len(parts) == len(above):
        return None
    part = parts[len(above)]
    return (
        part if (folder / part / "__init__.py").exists() or (folder / f"{part}.py").exists() else "__init__"
    )


def imports_within(folder):
    """Maps each file and folder of a folder to those beside it that it imports."""
    graph = {path.stem: imports_of(path) for path in folder.glob("*.py")}
    graph |= {path.parent.name: imports(path.parent) for path in folder.glob("*/__init__.py")}
    return {own: {part_of(name, folder) for name in names} - {None, own} for own, names in graph.items()}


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


def test_corpora_keeps_its_order():
    graph = imports_within(ROOT / "corpora")
    files = {path.stem for path in ROOT.glob("corpora/*.py")}
    assert graph.keys() - files == {name for line in CORPORA for name in line}
    allowed = set()
    for line in (files, *CORPORA):
        allowed |= set(line)
        for name in line:
            assert graph[name] <= allowed, name


@pytest.mark.parametrize("package", ALLOWED)
def test_nothing_imports_in_a_circle(package):
    for marker in (ROOT / package).rglob("__init__.py"):
        graphlib.TopologicalSorter(imports_within(marker.parent)).prepare()
