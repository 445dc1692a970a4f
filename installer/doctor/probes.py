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
from ..handlers import GUARD_EVENT, Registration
from .facts import Facts, Install
from .findings import Finding, finding

# Of the settings' `env`, these decide which runtime and policy the handler finds.
LOCATING_VARIABLES = ("PATH", "HOME", "XDG_DATA_HOME", "CLAUDE_CONFIG_DIR")


@dataclass
class Probe:
    guard: str
    command: str
    expect: str  # pass, ask, deny, or stop for either
    line: int = 0  # in the policy, for an example of the user's


def _run(
    facts: Facts, registration: Registration, payload: dict[str, object]
) -> tuple[int, str, str]:
    given = {
        name: value
        for name, (value, _) in facts.settings_env().items()
        if name in LOCATING_VARIABLES
    }
    env = os.environ | given | {"CLAUDE_PROJECT_DIR": str(facts.project)}
    command = registration.handler["command"]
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


def _failure(facts: Facts, registration: Registration, probe: Probe) -> str | None:
    reply = _run(facts, registration, _request(facts, probe.command).payload)
    verdict, reason = protocol.verdict_of(*reply)
    verdict = "pass" if verdict == "allow" else verdict
    is_expected = verdict == probe.expect or (probe.expect == "stop" and verdict != "pass")
    # A launcher without a runtime asks too, and so does a guard that crashes.
    was_judged = reason.startswith("hookwright ") and " core.error:" not in reason
    if is_expected and (reply[0] == 0 if verdict == "pass" else was_judged):
        return None
    said = f": {reason.splitlines()[0]}" if reason else "."
    return f"`{probe.command}` should get {probe.expect}, and got {verdict}{said}"


def _guards(
    facts: Facts, install: Install, policy: Policy, registration: Registration, proven: list[str]
) -> Iterator[Finding]:
    scope = install.scope
    names = [name for name in policy.guards if catalogue.entries()[name].kind != "hook"]
    probes = [probe for name in names for probe in _probes_for(facts, policy, name)]
    probes += [Probe("", each["command"], each["expect"], each["line"]) for each in policy.examples]
    with ThreadPoolExecutor(2) as pool:
        causes = pool.map(lambda probe: _failure(facts, registration, probe), probes)
        failures = [(probe, cause) for probe, cause in zip(probes, causes, strict=True) if cause]
    for probe, cause in failures:
        if probe.guard:  # One cause usually fails them all, so the first is enough.
            line = registration.node.line
            yield finding("probe-failed", scope.settings, line, cause=cause, name=probe.guard)
            break
        yield finding("example-failed", scope.policy, probe.line, cause=cause)
    for name in names:
        if not any(probe.guard == name for probe in probes):
            yield finding("guard-relaxed", scope.policy, name=name)
        elif not any(probe.guard == name for probe, _ in failures):
            proven.append(name)


def _is_reached(facts: Facts, registration: Registration, module: str) -> bool:
    payload = _request(facts, "gh pr view 1").payload | {"hook_event_name": registration.event}
    reply = _run(facts, registration, payload)
    if registration.event == GUARD_EVENT:
        return protocol.verdict_of(*reply)[0] == "allow"
    return module in reply[1].split()


def check(facts: Facts, install: Install, proven: list[str]) -> Iterator[Finding]:
    """Adds to `proven` each guard and ready-made hook that did as it should."""
    policy, source = install.policy, facts.source(install.scope.name)
    if not policy or not source:
        return
    ours = {found.event: found for found in source.registered(install.scope.name)}
    if GUARD_EVENT in ours:
        yield from _guards(facts, install, policy, ours[GUARD_EVENT], proven)
    for entry in (catalogue.entries()[name] for name in policy.guards):
        if not entry.events or not entry.events.keys() <= ours.keys():
            continue
        if all(_is_reached(facts, ours[event], entry.module) for event in entry.events):
            proven.append(entry.name)
        else:
            cause = "A ready-made hook did not answer."
            yield finding("probe-failed", source.path, fatal=False, cause=cause, name=entry.name)
