"""The product imports what pyproject.toml declares: no more, and no less."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
BY_SYSTEM = {
    "cv2": ["opencv-python", "opencv-python-headless"],
    "AVFoundation": ["pyobjc-framework-avfoundation"],
    "Foundation": ["pyobjc-framework-cocoa"],
}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def test_every_import_is_declared_and_every_dependency_imported():
    ours = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    files = [path for package in ours for path in (ROOT / package).rglob("*.py")]
    modules = {name.partition(".")[0] for path in files for name in imports_of(path)}
    providers = packages_distributions() | BY_SYSTEM
    imported = {name for module in modules - sys.stdlib_module_names - set(ours) for name in providers[module]}
    declared = {Requirement(line).name for line in PROJECT["project"]["dependencies"]}
    assert set(map(canonicalize_name, imported)) == set(map(canonicalize_name, declared))
