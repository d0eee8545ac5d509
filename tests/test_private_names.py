"""No module imports another's underscore names. Ruff's SLF rule holds the same for attributes."""

import ast

from tests.support.stack import ROOT


def private_imports(source):
    imports = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom))
    names = (alias.name for node in imports for alias in node.names)
    return [name for name in names if name.startswith("_") and not name.endswith("__")]


def test_a_private_import_would_be_noticed():
    assert private_imports("def f():\n from wyps._engine.board import _STEPS, Board") == ["_STEPS"]


def test_no_module_imports_a_private_name():
    folders = ("engine", "events", "services", "workers")
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    assert sources
    assert {p: names for p in sources if (names := private_imports(p.read_text()))} == {}
