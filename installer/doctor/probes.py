"""Runs our registered command as the client would, on calls that must stop and must pass."""

import json
import os
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from ...guards import catalogue, protocol
from ...guards.engine import judge
from ...guards.policy import Policy
from ...guards.protocol import DOCTOR_SESSION, Request
from .. import handlers
from .facts import Facts, Install
from .findings import ERROR, FIX, WARNING, Finding

# Of the settings' `env`, these decide which runtime and policy the handler finds.
LOCATING_VARIABLES = ("PATH", "HOME", "XDG_DATA_HOME", "CLAUDE_CONFIG_DIR")


@dataclass
class Probe:
    guard: str
    command: str
    expect: str  # pass, ask, deny, or stop for either
    line: int = 0  # in the policy, for an example of the user's


def _run(facts: Facts, command: str, payload: dict[str, object]) -> tuple[int, str, str]:
    given = {
        name: value
        for name, (value, _) in facts.settings_env().items()
        if name in LOCATING_VARIABLES
    }
    env = os.environ | given | {"CLAUDE_PROJECT_DIR": str(facts.project)}
    try:
        done = subprocess.run(
            ["/bin/sh", "-c", command], input=json.dumps(payload), cwd=facts.project, env=env,
            capture_output=True, encoding="utf-8", errors="replace", timeout=handlers.TIMEOUT,
        )  # fmt: skip
    except subprocess.TimeoutExpired:
        return 1, "", "no answer in time"
    return done.returncode, done.stdout, done.stderr


def _request(facts: Facts, command: str) -> Request:
    return Request.of("Bash", {"command": command}, str(facts.project), DOCTOR_SESSION)


def _probes_for(facts: Facts, policy: Policy, guard: str) -> list[Probe]:
    """The guard's first probe that the policy has not relaxed, and one that passes."""
    samples = catalogue.entries()[guard].probes
    for sample in samples:
        decision = judge(_request(facts, sample["stop"]), policy, str(facts.project))
        if any(finding.rule.startswith(guard + ".") for finding in decision.findings):
            harmless = samples[0]["pass"]
            usual = judge(_request(facts, harmless), policy, str(facts.project)).verdict
            return [Probe(guard, sample["stop"], decision.verdict), Probe(guard, harmless, usual)]
    return []


def check(facts: Facts, install: Install, proven: list[str]) -> Iterator[Finding]:
    """Adds to `proven` each guard and hook that did as it should."""
    scope, policy, source = install.scope, install.policy, facts.source(install.scope.name)
    if not policy or not source:
        return
    ours = {found.event: found for found in source.registered(scope.name)}
    probes = [Probe("example", e["command"], e["expect"], e["line"]) for e in policy.examples]
    for name in policy.guards:
        entry = catalogue.entries()[name]
        if entry.kind == "hook":
            continue
        if chosen := _probes_for(facts, policy, name):
            probes += chosen
        else:
            problem = f"The policy has switched off every rule of `{name}` that doctor can try."
            yield Finding(
                "guard-relaxed",
                WARNING,
                scope.policy,
                1,
                problem,
                "That guard is not proven.",
                "Look over [rules].",
            )

    failed: set[str] = set()
    if registration := ours.get(handlers.GUARD_EVENT):
        command = str(registration.handler["command"])
        with ThreadPoolExecutor(2) as pool:
            replies = list(
                pool.map(lambda p: _run(facts, command, _request(facts, p.command).payload), probes)
            )
        for probe, reply in zip(probes, replies, strict=True):
            verdict, reason = protocol.verdict_of(*reply)
            verdict = "pass" if verdict == "allow" else verdict
            is_right = verdict == probe.expect or (probe.expect == "stop" and verdict != "pass")
            if (
                is_right
                and reply[0] in (0, 2)
                and (verdict == "pass" or reason.startswith("hookwright "))
                and " core.error:" not in reason
            ):
                continue
            problem = f"`{probe.command}` should get {probe.expect}, and got {verdict}" + (
                f": {reason.splitlines()[0]}" if reason else "."
            )
            if probe.line:
                yield Finding(
                    "example-failed",
                    ERROR,
                    scope.policy,
                    probe.line,
                    problem,
                    "The policy does not do what you expect.",
                    "Try it with `hookwright check`.",
                )
            elif not failed:  # One cause usually fails them all.
                remedy = FIX + (
                    " If it stays, see whether `env` in the settings changes HOME or XDG_DATA_HOME."
                )
                yield Finding(
                    "probe-failed",
                    ERROR,
                    source.path,
                    registration.node.line,
                    problem,
                    f"The {probe.guard} guard does not work.",
                    remedy,
                )
            failed.add(probe.guard)
        proven += [
            name
            for name in policy.guards
            if any(p.guard == name for p in probes) and name not in failed
        ]

    for name in policy.guards:
        entry = catalogue.entries()[name]
        if entry.events and entry.events.keys() <= ours.keys():
            if all(
                _is_reached(facts, str(ours[event].handler["command"]), event, entry.module)
                for event in entry.events
            ):
                proven.append(name)
            else:
                yield Finding(
                    "probe-failed",
                    WARNING,
                    source.path,
                    1,
                    f"The `{name}` hook did not answer.",
                    "It does not run.",
                    FIX,
                )


def _is_reached(facts: Facts, command: str, event: str, module: str) -> bool:
    payload = _request(facts, "gh pr view 1").payload | {"hook_event_name": event}
    reply = _run(facts, command, payload)
    return (
        protocol.verdict_of(*reply)[0] == "allow"
        if event == handlers.GUARD_EVENT
        else module in reply[1].split()
    )
