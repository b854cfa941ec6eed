"""Imports only point down the layers."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[2] / "bayeslib"
LAYERS = ["language", "maths", "presentation", "study", "classroom", "commands"]


def imported_layers(path):
    tree = ast.parse(path.read_text(encoding="utf-8"))
    modules = [node.module or "" for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    modules += [alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names]
    return {module.split(".")[1] for module in modules if module.startswith("bayeslib.")}


@pytest.mark.parametrize("layer", LAYERS[1:])
def test_imports_point_down(layer):
    used = {name for path in (PACKAGE / layer).rglob("*.py") for name in imported_layers(path)}
    assert "language" in used and used <= set(LAYERS[: LAYERS.index(layer) + 1])
