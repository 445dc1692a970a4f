"""Valid JSON that Claude Code still ignores altogether. The table is templates/claude-code.toml."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ...guards import places
from ..jsontext import Node

Fault = tuple[int, str]  # a line, and what is wrong there. It never quotes a value.
Version = tuple[int, ...] | None
_SCHEMA_URL = "https://json.schemastore.org/claude-code-settings.json"
_GUARDING_EVENTS = ("PreToolUse", "PermissionRequest")
_KINDS = {
    "text": ("text", lambda value: isinstance(value, str)),
    "flag": ("true or false", lambda value: isinstance(value, bool)),
    "positive": ("a number above 0", lambda value: type(value) in (int, float) and value > 0),
    "number": ("a number", lambda value: type(value) in (int, float)),
    "list": ("a list", lambda value: isinstance(value, list)),
    "texts": (
        "a list of texts",
        lambda value: isinstance(value, list) and all(isinstance(v, str) for v in value),
    ),
    "object": ("an object", lambda value: isinstance(value, dict)),
    "object_or_flag": ("an object", lambda value: isinstance(value, dict | bool)),
}


@cache
def table() -> dict[str, Any]:
    return tomllib.loads(Path(places.TEMPLATES, "claude-code.toml").read_text("utf-8"))


def events() -> list[str]:
    return str(table()["events"]).split()


def _check(node: Node, shape: dict[str, Any], where: str = "") -> Iterator[Fault]:
    if not isinstance(node.value, dict):
        yield node.line, f"`{where.rstrip('.')}` must be an object"
        return
    absent = {key for key in shape.get("may_be_null", "").split() if node.value.get(key) is None}
    given = node.value.keys() - absent
    for kind, (description, accepts) in _KINDS.items():
        for key in given.intersection(shape.get(kind, "").split()):
            if not accepts(node.value[key]):  # type: ignore[no-untyped-call]
                yield node.all(key)[-1].line, f"`{where}{key}` must be {description}"
    for key, allowed in shape.get("one_of", {}).items():
        if key in given and node.value[key] not in allowed:
            yield node.all(key)[-1].line, f"`{where}{key}` must be one of: {', '.join(allowed)}"
    for key in shape.get("required", "").split():
        if key not in node.value:
            yield node.line, f"`{where}{key}` is missing"
    for key, inner in shape.get("inside", {}).items():
        if (child := node.find(key)) and not (
            isinstance(child.value, bool) and key in shape.get("object_or_flag", "")
        ):
            yield from _check(child, inner, f"{where}{key}.")


def _check_event(event: Node) -> Iterator[Fault]:
    where = f"hooks.{event.key}"
    if not isinstance(event.value, list):
        yield event.line, f"`{where}` must be a list"
        return
    for group in event.children:
        found = list(_check(group, table()["group"], f"{where}[{group.key}]."))
        yield from found
        for handler in group.all("hooks")[-1].children if not found else ():
            path = f"{where}[{group.key}].hooks[{handler.key}]."
            yield from _check(handler, table()["handler"], path)
            kind = handler.value.get("type") if isinstance(handler.value, dict) else None
            if isinstance(kind, str) and kind in table()["handlers"]:
                yield from _check(handler, table()["handlers"][kind], path)


def faults(root: Node, version: Version) -> Iterator[Fault]:
    """With no version, as the newest client has it."""
    is_old = version is not None and version <= (2, 1, 228)
    is_oldest = version is not None and version <= (2, 1, 114)
    yield from _check(root, table()["settings"])
    hooks = root.find("hooks")
    for name in events() if hooks and isinstance(hooks.value, dict) else ():
        if hooks and (event := hooks.find(name)):
            is_checked = is_oldest or (is_old and isinstance(event.value, list))
            if name in _GUARDING_EVENTS or is_checked:
                yield from _check_event(event)
    for name in () if is_old else _GUARDING_EVENTS:
        if stray := root.find(name):
            yield stray.line, f"`{name}` stands outside `hooks`"
    if is_oldest and (schema := root.find("$schema")) and schema.value != _SCHEMA_URL:
        yield schema.line, f"this version of Claude Code wants `$schema` to be {_SCHEMA_URL}"
