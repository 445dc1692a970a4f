"""A copy of a settings file that keeps its structure and faults, and can run or reach nothing."""

import json
import re
from typing import Any

from .. import handlers
from .environment import HOOK_SWITCHES
from .facts import Source

# Keys that name a program, a server, a login or a place to write.
_ACTIVE = re.compile(
    r"(?i)helper|refresh|export|command|wrapper|plugin|marketplace|mcp|url|login|director|proxy|"
    r"remote|ssh|channel|agent|statusline|suggestion|sandbox|model|version|endpoint|gateway|path"
)
_KEPT_VARIABLES = ("PATH", "XDG_DATA_HOME", *HOOK_SWITCHES)
_HARMLESS_RULE = "Read(hookwright-never-read)"
# Managed settings cannot be replaced by a copy, so only these may be in them.
_SAFE_WHEN_MANAGED = re.compile(
    r"\$schema|\$?_?comment|permissions|disable\w+|allowManaged\w+|strict\w+|(allowed|denied)McpServers|"
    r"blockedMarketplaces|companyAnnouncements|cleanupPeriodDays|includeCoAuthoredBy|attribution|model|"
    r"availableModels|language|outputStyle|claudeMd"
)


def unsafe_managed_keys(source: Source) -> list[str]:
    if source.settings is None:
        return ["(unreadable)"]
    return [
        key
        for key, value in source.settings.values.items()
        if value and not _SAFE_WHEN_MANAGED.fullmatch(key)
    ]


def sanitised(source: Source, kept_roles: tuple[str, ...]) -> bytes:
    """Only Hookwright's handlers in these roles stay as they are."""
    if source.settings is None:
        return b"{,}"  # Text that does not parse cannot be cleaned, and is void like this.
    copy: dict[str, Any] = {}
    for key, value in source.settings.values.items():
        if key == "env" and isinstance(value, dict):
            copy[key] = {name: text for name, text in value.items() if name in _KEPT_VARIABLES}
        elif key == "permissions" and isinstance(value, dict):
            copy[key] = {name: _harmless_rules(name, rules) for name, rules in value.items()}
        elif key == "hooks" or not _ACTIVE.search(key):
            copy[key] = _disarmed(value, kept_roles)
        elif _is_at_fault(source, key):
            copy[key] = _disarmed(value, ()) if not isinstance(value, str) else "true"
    return json.dumps(copy, indent=2).encode()


def _is_at_fault(source: Source, key: str) -> bool:
    return any(fault.startswith((f"`{key}`", f"`{key}.")) for _, fault in source.faults)


def _harmless_rules(name: str, rules: Any) -> Any:
    """A rule of the user's could stop the probe, and be mistaken for the guard."""
    if not isinstance(rules, list):
        return rules
    harmless = _HARMLESS_RULE if name in ("allow", "ask", "deny") else "."
    return [harmless if isinstance(rule, str) else rule for rule in rules]


def _disarmed(value: Any, kept_roles: tuple[str, ...]) -> Any:
    if isinstance(value, list):
        return [_disarmed(item, kept_roles) for item in value]
    if not isinstance(value, dict):
        return value
    is_ours = handlers.role_of(value) in kept_roles and value.get("type") == "command"
    if is_ours and " extras " not in str(value["command"]):  # The ready-made hooks have effects.
        return value
    needs = {
        "prompt": ("prompt",),
        "agent": ("prompt",),
        "http": ("url",),
        "mcp_tool": ("server", "tool"),
    }.get(str(value.get("type")))
    if needs:  # It becomes a command hook, which lacks its command if this lacked what it needs.
        is_whole = all(isinstance(value.get(key), str) for key in needs)
        common = {
            key: value[key] for key in ("timeout", "if", "statusMessage", "once") if key in value
        }
        return common | {"type": "command"} | ({"command": "true"} if is_whole else {})
    copy = {
        key: "true" if key == "command" and isinstance(item, str) else _disarmed(item, kept_roles)
        for key, item in value.items()
        if key != "env"
    }
    if isinstance(copy.get("args"), list):
        copy["args"] = ["" if isinstance(word, str) else word for word in copy["args"]]
    if copy.get("shell") == "powershell":
        copy["shell"] = "bash"
    return copy
