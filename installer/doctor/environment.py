"""Findings about the settings and the client, which hold for every install."""

import os
from collections.abc import Iterator
from pathlib import Path

from .facts import Facts, Source
from .findings import ERROR, WARNING, Finding

_ALL_OFF = "No guard fires."
# Variables that keep hooks from running as they are registered.
_VARIABLES = {
    "CLAUDE_CODE_SHELL_PREFIX": (
        "shell-prefix",
        "Every hook is handed to that program, which decides whether it runs.",
    ),
    "CLAUDE_CODE_SIMPLE": ("bare-mode", _ALL_OFF),
    "CLAUDE_CODE_SAFE_MODE": ("bare-mode", _ALL_OFF),
}
HOOK_SWITCHES = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")


def check(facts: Facts) -> Iterator[Finding]:
    yield from _void_files(facts)
    if facts.installs:
        yield from _switches(facts)
        yield from _variables(facts)
        yield from _client(facts)


def _void_files(facts: Facts) -> Iterator[Finding]:
    hosting = {install.scope.name for install in facts.installs}
    for source in facts.sources:
        ours = source.scope in hosting
        effect = "Claude Code ignores this file altogether, permission rules included" + (
            ", so no guard in it fires." if ours else "."
        )
        for line, fault in sorted(source.faults)[:10]:
            problem = fault[0].upper() + fault[1:] + "."
            yield Finding(
                "settings-void",
                ERROR if ours else WARNING,
                source.path,
                line,
                problem,
                effect,
                "Correct that line.",
            )


def _disabling_source(facts: Facts) -> Source | None:
    setting = [source for source in facts.sources if "disableAllHooks" in source.values]
    # Newer clients do not let a project switch back on what the user has switched off.
    if not (facts.client and facts.client.is_before("2.1.229")):
        setting = [s for s in setting if s.scope != "project" or s.values["disableAllHooks"]]
    return setting[-1] if setting and setting[-1].values["disableAllHooks"] else None


def _switches(facts: Facts) -> Iterator[Finding]:
    if source := _disabling_source(facts):
        yield Finding(
            "hooks-disabled",
            ERROR,
            source.path,
            source.line_of("disableAllHooks"),
            "`disableAllHooks` is true.",
            _ALL_OFF,
            "Remove that line.",
        )
    for key in ("allowManagedHooksOnly", "strictPluginOnlyCustomization"):
        for source in [s for s in facts.sources if s.scope == "managed" and key in s.values][-1:]:
            value = source.values[key]
            if value is True or (isinstance(value, list) and "hooks" in value):
                problem = f"`{key}` shuts out user, project and local hooks."
                yield Finding(
                    "managed-hooks-only",
                    ERROR,
                    source.path,
                    source.line_of(key),
                    problem,
                    _ALL_OFF,
                    "Ask whoever manages this machine.",
                )


def _variables(facts: Facts) -> Iterator[Finding]:
    from_settings = facts.settings_env()
    for name, (finding, effect) in _VARIABLES.items():
        value, source = from_settings.get(name, (os.environ.get(name, ""), None))
        if value.lower() not in ("", "0", "false") or (value and name not in HOOK_SWITCHES):
            path, line = (
                (source.path, source.line_of("env", name)) if source else (Path("(environment)"), 1)
            )
            yield Finding(
                finding, ERROR, path, line, f"{name} is set.", effect, "Remove that variable."
            )


def _client(facts: Facts) -> Iterator[Finding]:
    client = facts.client
    if client is None:
        return
    limits = (
        (
            "client-no-onfailure",
            "2.1.295",
            "It lets a call through if a hook times out. "
            "Hookwright's own deadline makes that rare.",
        ),
        ("client-auto-ask", "2.1.211", "In auto mode it may go ahead where a guard asks."),
    )
    for name, version, effect in limits:
        if client.is_before(version):
            yield Finding(
                name,
                WARNING,
                Path(client.path),
                1,
                f"Claude Code {client.version} is older than {version}.",
                effect,
                "Update Claude Code.",
            )
    for proven in {install.proven_with for install in facts.installs} - {"", client.version}:
        problem = (
            f"The last live proof was with Claude Code {proven}; this is "
            f"{client.version or 'another'}."
        )
        yield Finding(
            "client-changed",
            WARNING,
            Path(client.path),
            1,
            problem,
            "That proof may no longer hold.",
            "Run `hookwright doctor --live`.",
        )
