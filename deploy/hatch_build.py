"""Puts the four source folders inside `wyps`, the only name that the wheel installs.

In a checkout, links in `wyps/` do that. The wheel is built from the folders themselves, since a
source archive or a checkout on Windows has no links.
"""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FOLDERS = ("engine", "events", "services", "workers")


class FoldersInsideWyps(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            build_data["force_include"].update({name: f"wyps/_{name}" for name in FOLDERS})
