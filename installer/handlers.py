"""Our entries under `hooks`: what they should be, and how to recognise, add and remove them."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..guards import catalogue, protocol
from .jsontext import Node
from .settings import Settings

GUARD_EVENT = "PreToolUse"
# The same for any choice of guards, so that one added to the policy by hand sees its tools.
MATCHER = f"^({'|'.join(protocol.JUDGED_TOOLS)}|mcp__.*)$"
TIMEOUT = 10
_EXTRAS_TIMEOUT = 30
_LAUNCHERS = {
    "project": "$CLAUDE_PROJECT_DIR/.claude/hooks/hookwright.sh",
    "user": "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/hookwright.sh",
}
_RUNTIME_LAUNCHER = "${XDG_DATA_HOME:-$HOME/.local/share}/hookwright/current/hookwright.sh"
_NOT_SET_UP = protocol.answer(
    "ask", "Hookwright is not set up here. A person should run: hookwright setup"
)[1].strip()


def command(role: str, event: str = GUARD_EVENT) -> str:
    """The role is a scope, or the `companion` that a project install adds to the local settings."""
    launcher = _LAUNCHERS.get(role, _RUNTIME_LAUNCHER)
    if event != GUARD_EVENT:
        return f'/bin/sh "{launcher}" {role} extras || true'
    if role in _LAUNCHERS:
        return f'/bin/sh "{launcher}"{"" if role == "project" else " " + role} || exit 2'
    return (
        f'h="{launcher}"; if [ -f "$h" ]; then /bin/sh "$h" {role} || exit 2; else cat '
        f">/dev/null; echo '{_NOT_SET_UP}'; fi"
    )


def wanted_groups(role: str, guards: list[str]) -> dict[str, dict[str, Any]]:
    """By event."""
    guard = {"type": "command", "command": command(role), "timeout": TIMEOUT, "onFailure": "block"}
    entries = [catalogue.entries()[name] for name in guards]
    groups: dict[str, dict[str, Any]] = {}
    if any(entry.kind != "hook" or GUARD_EVENT in entry.events for entry in entries):
        groups[GUARD_EVENT] = {"matcher": MATCHER, "hooks": [guard]}
    for entry in entries if role != "companion" else ():
        for event, matcher in entry.events.items():
            handler = {
                "type": "command",
                "command": command(role, event),
                "timeout": _EXTRAS_TIMEOUT,
            }
            groups.setdefault(
                event, ({"matcher": matcher} if matcher else {}) | {"hooks": [handler]}
            )
    return groups


def _bare(text: str) -> str:
    return " ".join(re.sub(r"[\"'{}]", "", text).split())


_FORM = re.compile(
    r"(?:(?:/bin/|/usr/bin/env )?(?:ba)?sh )?(?P<launcher>\S+)"
    r"(?: (?P<role>project|local|user|companion))?"
    r"(?: extras)?(?: \|\| (?:exit \d|true))?"
)


def role_of(handler: Any) -> str | None:
    """Ours only if it starts our launcher and does nothing else, however it is quoted."""
    if not isinstance(handler, dict) or "hookwright.sh" not in json.dumps(handler):
        return None
    args = handler.get("args")
    text = _bare(
        " ".join(map(str, [handler.get("command"), *(args if isinstance(args, list) else ())]))
    )
    for role in ("local", "companion"):
        before_message = _bare(command(role)).partition("hookSpecificOutput")[0]
        if re.fullmatch(re.escape(before_message) + r"[\w :,.]*; fi", text):
            return role
    form = _FORM.fullmatch(text)
    if form is None:
        return None
    launchers = {_bare(path): role for role, path in _LAUNCHERS.items()}
    launchers |= dict.fromkeys(
        (".claude/hooks/hookwright.sh", "./.claude/hooks/hookwright.sh"), "project"
    )
    return (
        form["role"]
        if form["launcher"] == _bare(_RUNTIME_LAUNCHER)
        else launchers.get(form["launcher"])
    )


@dataclass
class Registration:
    """One handler, anyone's."""

    chain: list[Node]  # the root, `hooks`, the event, the group, its `hooks`, the handler
    shadowed: bool  # by a later duplicate key

    @property
    def event(self) -> str:
        return str(self.chain[2].key)

    @property
    def group(self) -> Node:
        return self.chain[3]

    @property
    def node(self) -> Node:
        return self.chain[5]

    @property
    def handler(self) -> dict[str, Any]:
        return self.node.value if isinstance(self.node.value, dict) else {}

    def is_as_in(self, groups: dict[str, dict[str, Any]]) -> bool:
        wanted = groups.get(self.event, {})
        has_matcher = self.group.value.get("matcher") == wanted.get("matcher")
        return bool(has_matcher and [self.handler] == wanted.get("hooks"))


def every_handler(settings: Settings) -> Iterator[Registration]:
    root = settings.root
    for hooks in root.all("hooks"):
        for event in hooks.children:
            shadowed = root.find("hooks", event.key) is not event
            for group in event.children:
                for handlers in group.all("hooks"):
                    for node in handlers.children:
                        yield Registration([root, hooks, event, group, handlers, node], shadowed)


def registered(settings: Settings, role: str) -> list[Registration]:
    return [found for found in every_handler(settings) if role_of(found.node.value) == role]


def register(settings: Settings, role: str, groups: dict[str, dict[str, Any]]) -> None:
    """Leave exactly these groups as ours in this role. One that is already right is not touched."""
    while True:
        current, surplus = set(), None
        for found in registered(settings, role):
            if found.is_as_in(groups) and not found.shadowed and found.event not in current:
                current.add(found.event)
            else:
                surplus = found
        if surplus is None:
            break
        if surplus.event in groups and surplus.event not in current and not surplus.shadowed:
            # Added first, so that the containers around the old entry never become empty.
            settings.add(("hooks", surplus.event), groups[surplus.event])
        else:
            alone = len(surplus.chain[4].children) == 1
            settings.remove(surplus.chain[:4] if alone else surplus.chain)
    for event in [event for event in groups if event not in current]:
        settings.add(("hooks", event), groups[event])
