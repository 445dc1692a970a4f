"""Findings about the settings and the client, which hold for every install."""

import os
from collections.abc import Iterator
from pathlib import Path

from .facts import Facts, Source
from .findings import Finding, finding

HOOK_SWITCHES = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")
_CLIENT_MINIMUMS = {"client-no-onfailure": "2.1.295", "client-auto-ask": "2.1.211"}
_FAULTS_SHOWN = 10


def check(facts: Facts) -> Iterator[Finding]:
    hosting = {install.scope.name for install in facts.installs}
    for source in facts.sources:
        for line, fault in sorted(source.faults)[:_FAULTS_SHOWN]:
            cause = fault[0].upper() + fault[1:]
            yield finding(
                "settings-void", source.path, line, fatal=source.scope in hosting, cause=cause
            )
    if facts.installs:
        yield from _switches(facts)
        yield from _variables(facts)
        yield from _client(facts)


def _disabling_source(facts: Facts) -> Source | None:
    setting = [source for source in facts.sources if "disableAllHooks" in source.values]
    # Newer clients do not let a project switch back on what the user has switched off.
    if not (facts.client and facts.client.is_before("2.1.229")):
        setting = [s for s in setting if s.scope != "project" or s.values["disableAllHooks"]]
    return setting[-1] if setting and setting[-1].values["disableAllHooks"] else None


def _switches(facts: Facts) -> Iterator[Finding]:
    if source := _disabling_source(facts):
        yield finding("hooks-disabled", source.path, source.line_of("disableAllHooks"))
    for key in ("allowManagedHooksOnly", "strictPluginOnlyCustomization"):
        for source in [s for s in facts.sources if s.scope == "managed" and key in s.values][-1:]:
            value = source.values[key]
            if value is True or (isinstance(value, list) and "hooks" in value):
                yield finding("managed-hooks-only", source.path, source.line_of(key), key=key)


def _variables(facts: Facts) -> Iterator[Finding]:
    from_settings = facts.settings_env()
    for name in ("CLAUDE_CODE_SHELL_PREFIX", *HOOK_SWITCHES):
        value, source = from_settings.get(name, (os.environ.get(name, ""), None))
        path, line = (
            (source.path, source.line_of("env", name)) if source else (Path("(environment)"), 1)
        )
        if name not in HOOK_SWITCHES and value:
            yield finding("shell-prefix", path, line, name=name)
        elif value.lower() not in ("", "0", "false"):
            yield finding("bare-mode", path, line, name=name)


def _client(facts: Facts) -> Iterator[Finding]:
    if facts.client is None:
        return
    path, version = Path(facts.client.path), facts.client.version
    for name, needed in _CLIENT_MINIMUMS.items():
        if facts.client.is_before(needed):
            yield finding(name, path, version=version, needed=needed)
    for proven in {install.proven_with for install in facts.installs} - {"", version}:
        yield finding("client-changed", path, proven=proven, version=version or "another")
