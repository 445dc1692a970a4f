"""Findings about our own handlers in the settings."""

import math
import re
from collections.abc import Callable, Iterator
from typing import Any

from ...guards import catalogue, limits
from .. import handlers
from ..handlers import GUARD_EVENT, Registration
from .facts import PRECEDENCE, Facts, Install, Source
from .findings import Finding, finding

_NOT_AWAITED = "Claude Code does not wait for the answer, so nothing is stopped."
# option: whether a value of it is unsafe, and the effect. An option that is absent is None.
_UNSAFE: dict[str, tuple[Callable[[Any], object], str]] = {
    "async": (bool, _NOT_AWAITED),
    "asyncRewake": (bool, _NOT_AWAITED),
    "timeout": (
        lambda value: isinstance(value, int | float) and value < math.ceil(limits.SECONDS),
        "It can be cut off before it answers.",
    ),
    "if": (lambda value: value is not None, "Only calls that match that rule are checked."),
    "args": (lambda value: value is not None, "No shell runs the command, so it does not start."),
    "shell": (lambda value: value not in (None, "bash"), "The command needs a POSIX shell."),
    "type": (lambda value: value != "command", "The command is not run."),
    "onFailure": (
        lambda value: value != "block",
        'Without "block", a call goes through if the hook is killed or times out.',
    ),
}


def selects(matcher: Any, tool: str, *, lists: bool = True) -> bool:
    """As the client reads a matcher. `lists` is whether it accepts commas and spaces."""
    if matcher in (None, "", "*"):
        return True
    if not isinstance(matcher, str):
        return False
    if re.fullmatch(r"[\w|, -]+" if lists else r"[\w|]+", matcher):
        return tool in map(str.strip, re.split("[|,]", matcher))
    try:
        # Python reads these, and JavaScript does not.
        return not re.search(r"\(\?[a-zA-Z]+\)|\(\?P|\\[AZ]", matcher) and bool(
            re.search(matcher, tool)
        )
    except re.error:
        return False


def check(facts: Facts, install: Install) -> Iterator[Finding]:
    scope, source = install.scope, facts.source(install.scope.name)
    if source and not source.settings:
        return  # Reported as void.
    source = source or Source(scope.name, scope.settings)
    guards = install.policy.guards if install.policy else catalogue.default_guards()
    for event, group in handlers.wanted_groups(scope.name, guards).items():
        found = [each for each in source.registered(scope.name) if each.event == event]
        if not found:
            yield _unregistered(source, event)
            continue
        is_guard = event == GUARD_EVENT
        tools = _needed_tools(guards) if is_guard else group.get("matcher", "").split("|")
        yield from _matchers(facts, source, found, tools)
        yield from _form(source, found, group["hooks"][0]["command"])
    for higher in facts.sources:
        overrides = PRECEDENCE.index(higher.scope) > PRECEDENCE.index(scope.name)
        if overrides and not higher.faults and higher.path.resolve() != scope.settings.resolve():
            for copy in higher.registered(scope.name):
                yield from _options("handler-overridden", higher, copy)
    if scope.name == "project" and handlers.wanted_groups("companion", guards):
        yield from _companion(facts, install, guards)


def _unregistered(source: Source, event: str) -> Finding:
    line, why = source.line_of("hooks"), ""
    for hidden in handlers.registered(source.settings, source.scope) if source.settings else ():
        if hidden.event == event:
            line, why = hidden.node.line, ": a later duplicate key hides it"
    fatal = event == GUARD_EVENT
    return finding("not-registered", source.path, line, fatal=fatal, event=event, why=why)


def _needed_tools(guards: list[str]) -> list[str]:
    judged = (tool for name in guards for tool in catalogue.entries()[name].tools)
    # A matcher that has Bash also gets Monitor calls.
    return list(dict.fromkeys(["Bash", "PowerShell", *judged]))


def _matchers(
    facts: Facts, source: Source, found: list[Registration], tools: list[str]
) -> Iterator[Finding]:
    lists = not (facts.client and facts.client.is_before("2.1.191"))
    matchers = [registration.group.value.get("matcher") for registration in found]
    missed = [tool for tool in tools if not any(selects(m, tool, lists=lists) for m in matchers)]
    if missed:
        name = "matcher-never-fires" if missed == tools else "matcher-misses-tool"
        line = (found[0].group.find("matcher") or found[0].group).line
        fatal = found[0].event == GUARD_EVENT
        yield finding(name, source.path, line, fatal=fatal, tools=", ".join(missed))


def _form(source: Source, found: list[Registration], wanted_command: str) -> Iterator[Finding]:
    for registration in found:
        yield from _options("handler-weakened", source, registration)
    last = found[-1]
    if all("$" not in str(registration.handler) for registration in found):
        yield finding(
            "handler-relative", source.path, last.node.line, fatal=last.event == GUARD_EVENT
        )
    elif len(found) > 1 or last.handler.get("command") != wanted_command:
        yield finding("handler-outdated", source.path, last.node.line)


def _options(name: str, source: Source, registration: Registration) -> Iterator[Finding]:
    if registration.event != GUARD_EVENT:
        return
    for option, (is_unsafe, effect) in _UNSAFE.items():
        if is_unsafe(registration.handler.get(option)):
            line = (registration.node.find(option) or registration.node).line
            fatal = option != "onFailure"
            yield finding(name, source.path, line, fatal=fatal, option=option, effect=effect)


def _companion(facts: Facts, install: Install, guards: list[str]) -> Iterator[Finding]:
    local = facts.source("local")
    found = local.registered("companion") if local and not local.faults else []
    wanted = handlers.wanted_groups("companion", guards)
    if not any(registration.is_as_in(wanted) for registration in found):
        yield finding("subfolders-unguarded", install.scope.sibling("local").settings)
