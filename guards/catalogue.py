"""The guards, rule packs and ready-made hooks that templates/guards describes."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from . import places

CORE = "core"  # Not a guard: the rules for what cannot be judged.


@dataclass(frozen=True)
class Entry:
    name: str
    order: int
    summary: str
    kind: str = "guard"  # or "pack", which is off by default, or "hook"
    module: str = ""
    judges: str = ""  # the programs and kinds of file access for which the module is loaded
    tools: list[str] = field(default_factory=list)  # that it must see, besides the shell tools
    events: dict[str, str] = field(default_factory=dict)  # of a hook, each with its matcher
    options: list[str] = field(default_factory=list)
    deny_rules: list[str] = field(default_factory=list)
    probes: list[dict[str, str]] = field(default_factory=list)
    rule: list[dict[str, Any]] = field(default_factory=list)


@cache
def entries() -> dict[str, Entry]:
    files = Path(places.TEMPLATES, "guards").glob("*.toml")
    found = [Entry(file.stem, **tomllib.loads(file.read_text("utf-8"))) for file in files]
    return {entry.name: entry for entry in sorted(found, key=lambda entry: entry.order)}


def choices() -> dict[str, Entry]:
    return {name: entry for name, entry in entries().items() if name != CORE}


def default_guards() -> list[str]:
    return [name for name, entry in choices().items() if entry.kind == "guard"]


def rules() -> dict[str, dict[str, Any]]:
    return {
        f"{name}.{rule['id']}": rule for name, entry in entries().items() for rule in entry.rule
    }
