"""Prints, as constraints for pip, the oldest version of each dependency that pyproject.toml allows."""

import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
for dependency in project["dependencies"]:
    name, bounded, bounds = dependency.partition(";")[0].partition(">=")
    if bounded:
        print(f"{name}=={bounds.partition(',')[0]}")
