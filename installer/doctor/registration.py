"""Findings about our own handlers in the settings."""

import re
from collections.abc import Iterator
from typing import Any

from ...guards import catalogue, limits
from .. import handlers
from ..handlers import GUARD_EVENT, Registration
from .facts import PRECEDENCE, Facts, Install, Source
from .findings import ERROR, FIX, WARNING, Finding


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
    guards = install.policy.guards if install.policy else catalogue.default_guards()
    ours = source.registered(scope.name) if source else []
    for event, group in handlers.wanted_groups(scope.name, guards).items():
        found = [registration for registration in ours if registration.event == event]
        severity = ERROR if event == GUARD_EVENT else WARNING
        effect = (
            "No guard fires."
            if event == GUARD_EVENT
            else f"The ready-made hooks for {event} never run."
        )
        if not source or not found:
            hidden = (
                handlers.registered(source.settings, scope.name)
                if source and source.settings
                else []
            )
            hidden = [registration for registration in hidden if registration.event == event]
            problem = (
                "A later duplicate key hides Hookwright's handler."
                if hidden
                else f"Hookwright has no {event} handler here."
            )
            line = hidden[0].node.line if hidden else source.line_of("hooks") if source else 1
            yield Finding("not-registered", severity, scope.settings, line, problem, effect, FIX)
            continue
        tools = (
            _needed_tools(guards) if event == GUARD_EVENT else group.get("matcher", "").split("|")
        )
        yield from _matchers(facts, source, found, tools, severity)
        for registration in found:
            yield from _options("handler-weakened", source, registration, severity)
        if len(found) > 1 or found[0].handler.get("command") != group["hooks"][0]["command"]:
            problem = "The handler is registered twice, or in an older form."
            yield Finding(
                "handler-outdated",
                WARNING,
                source.path,
                found[-1].node.line,
                problem,
                "It may fail open.",
                FIX,
            )
    for higher in facts.sources:
        if (
            PRECEDENCE.index(higher.scope) > PRECEDENCE.index(scope.name)
            and not higher.faults
            and higher.path.resolve() != scope.settings.resolve()
        ):
            for copy in higher.registered(scope.name):
                yield from _options(
                    "handler-overridden",
                    higher,
                    copy,
                    ERROR if copy.event == GUARD_EVENT else WARNING,
                )
    if scope.name == "project" and handlers.wanted_groups("companion", guards):
        yield from _companion(facts, install)


def _needed_tools(guards: list[str]) -> list[str]:
    # A matcher that has Bash also gets Monitor calls.
    return list(
        dict.fromkeys(
            [
                "Bash",
                "PowerShell",
                *(tool for name in guards for tool in catalogue.entries()[name].tools),
            ]
        )
    )


def _matchers(
    facts: Facts, source: Source, found: list[Registration], tools: list[str], severity: str
) -> Iterator[Finding]:
    lists = not (facts.client and facts.client.is_before("2.1.191"))
    matchers = [registration.group.value.get("matcher") for registration in found]
    missed = [
        tool
        for tool in tools
        if not any(selects(matcher, tool, lists=lists) for matcher in matchers)
    ]
    if missed:
        line = (found[0].group.find("matcher") or found[0].group).line
        never = missed == tools
        problem = (
            "The matcher selects no tool that is judged."
            if never
            else f"The matcher misses {', '.join(missed)}."
        )
        yield Finding(
            "matcher-never-fires" if never else "matcher-misses-tool",
            severity,
            source.path,
            line,
            problem,
            "Those calls are not checked.",
            FIX,
        )


def _options(
    name: str, source: Source, registration: Registration, severity: str
) -> Iterator[Finding]:
    handler = registration.handler
    timeout = handler.get("timeout", 600)
    guards = registration.event == GUARD_EVENT
    # option: whether it weakens the handler, how badly, and the effect
    weaknesses = {
        "async": (
            guards and handler.get("async"),
            severity,
            "Claude Code does not wait for the answer, so nothing is stopped.",
        ),
        "asyncRewake": (
            guards and handler.get("asyncRewake"),
            severity,
            "Claude Code does not wait for the answer, so nothing is stopped.",
        ),
        "timeout": (
            isinstance(timeout, int | float) and timeout < limits.SECONDS + 0.3,
            severity,
            "It can be cut off before it answers.",
        ),
        "if": ("if" in handler, severity, "Only calls that match that rule are checked."),
        "args": (
            "args" in handler,
            severity,
            "No shell runs the command, so it does not start as it should.",
        ),
        "shell": (
            handler.get("shell", "bash") != "bash",
            severity,
            "The command needs a POSIX shell.",
        ),
        "type": (handler.get("type") != "command", severity, "The command is not run."),
        "onFailure": (
            guards and handler.get("onFailure") != "block",
            WARNING,
            "A call goes through if the hook is killed or times out.",
        ),
    }
    subject = (
        "The handler"
        if name == "handler-weakened"
        else "This copy of the handler replaces the real one, and"
    )
    for option, (applies, level, effect) in weaknesses.items():
        if applies:
            line = (registration.node.find(option) or registration.node).line
            problem = f"{subject} " + (
                'lacks `"onFailure": "block"`.'
                if option == "onFailure"
                else f"has an unsafe `{option}`."
            )
            yield Finding(name, level, source.path, line, problem, effect, FIX)


def _companion(facts: Facts, install: Install) -> Iterator[Finding]:
    local = facts.source("local")
    wanted = handlers.wanted_groups("companion", catalogue.default_guards())[GUARD_EVENT]
    found = local.registered("companion") if local and not local.faults else []
    if not any(
        [each.handler] == wanted["hooks"] and each.group.value.get("matcher") == wanted["matcher"]
        for each in found
    ):
        path = install.scope.sibling("local").settings
        effect = "A client started in a subfolder is not guarded."
        yield Finding(
            "subfolders-unguarded",
            WARNING,
            path,
            1,
            "The companion handler is missing or not in force.",
            effect,
            "Run `hookwright setup`.",
        )
