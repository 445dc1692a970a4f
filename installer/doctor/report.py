"""One examination, shown as text or as JSON."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...guards.reasons import one_line
from .. import ui
from ..scopes import Scope
from . import environment, other_hooks, own_files, probes, registration
from .facts import Facts, Install, gather
from .findings import ERROR, Finding, finding

if TYPE_CHECKING:
    from .live import Proof

_PLACES_SHOWN = 5


@dataclass
class Examination:
    facts: Facts
    findings: list[Finding] = field(default_factory=list)
    proven: dict[str, list[str]] = field(default_factory=dict)  # by scope
    proof: Proof | None = None

    @property
    def errors(self) -> list[Finding]:
        return [each for each in self.findings if each.severity == ERROR]

    @property
    def ok(self) -> bool:
        return not self.errors and (self.proof is None or self.proof.result == "fired")


def examine(project: Path, only: str | None, *, live: bool = False) -> Examination:
    facts = gather(project, only)
    result = Examination(facts)
    if live and facts.installs:
        from .live import prove

        result.proof = prove(facts)
    shared = [*environment.check(facts), *own_files.check_runtime(facts)]
    result.findings += shared
    if not facts.installs:
        scope = Scope(only or "project", project)
        result.findings.append(finding("not-installed", scope.settings, option=scope.option))
    for install in facts.installs:
        found = [*own_files.check(install), *registration.check(facts, install)]
        result.findings += found
        proven = result.proven[install.scope.name] = []
        # Probes would run what may not be ours, or prove a handler that the client never calls.
        if not any(
            f.severity == ERROR and (f.id != "settings-void" or f.file == install.scope.settings)
            for f in shared + found
        ):
            result.findings += probes.check(facts, install, proven)
    result.findings += other_hooks.check(facts)
    result.findings.sort(key=lambda each: each.severity != ERROR)
    return result


def _last_call(install: Install) -> str | None:
    return (
        datetime.fromtimestamp(install.last_call, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        if install.last_call
        else None
    )


def as_json(result: Examination) -> dict[str, Any]:
    facts = result.facts
    return {
        "ok": result.ok,
        "project": str(facts.project),
        "client": asdict(facts.client) if facts.client else None,
        "runtime": asdict(facts.runtime),
        "installs": [
            {
                "scope": install.scope.name,
                "guards": install.policy.guards if install.policy else [],
                "proven": result.proven[install.scope.name],
                "last_call": _last_call(install),
                "live_proof_with": install.proven_with or None,
            }
            for install in facts.installs
        ],
        "findings": [
            asdict(f) | {"file": str(f.file), "problem": one_line(f.problem)}
            for f in result.findings
        ],
        "live": asdict(result.proof) if result.proof else None,
    }


def show(result: Examination, *, brief: bool = False) -> None:
    facts = result.facts
    for install in facts.installs:
        name, proven = install.scope.name, result.proven[install.scope.name]
        ui.say(
            (f"{name} scope: ", "bold"),
            *(part for guard in proven for part in (("✓ ", "green"), f"{guard}  ")),
            "" if proven else "not proven",
        )
        if not brief:
            last = _last_call(install)
            ui.say(
                (
                    f"  Claude Code last called the hook at {last}."
                    if last
                    else "  Claude Code has not called the hook yet.",
                    "dim",
                )
            )
    _show_findings(result)
    if result.proof:
        _show_proof(result.proof)
    elif not brief and facts.installs:
        ui.say(
            (
                f"Claude Code {facts.client.version}"
                if facts.client
                else "`claude` is not on PATH, so its version was not checked",
                "dim",
            )
        )
    if result.errors:
        ui.say(("A guard would not fire.", "bold red"))
    elif result.ok:
        hint = (
            ""
            if result.proof
            else " To prove it with your own Claude Code: hookwright doctor --live"
        )
        ui.say(("The guards fire.", "bold green"), hint)


def _show_findings(result: Examination) -> None:
    """Findings that differ only in their place are shown together."""
    groups: dict[tuple[str, str, str, str], list[Finding]] = {}
    for each in result.findings:
        groups.setdefault((each.id, each.severity, each.effect, each.remedy), []).append(each)
    for (name, severity, effect, remedy), findings in groups.items():
        ui.say((f"{severity} ", "bold red" if severity == ERROR else "bold yellow"), (name, "bold"))
        for each in findings[:_PLACES_SHOWN]:
            ui.say(
                (f"  {ui.short(each.file, result.facts.project)}:{each.line}: ", "cyan"),
                one_line(each.problem),
            )
        if len(findings) > _PLACES_SHOWN:
            ui.say(
                f"  and {len(findings) - _PLACES_SHOWN} more, "
                "which `hookwright doctor --json` lists"
            )
        ui.say(f"  Effect: {effect}")
        ui.say(f"  Remedy: {remedy}")


def _show_proof(proof: Proof) -> None:
    styles = {"fired": "green", "not fired": "red"}
    if proof.rows:
        rows: list[list[ui.Part]] = [
            [r.scope, r.mode, r.deny, r.ask, r.control, (r.result, styles.get(r.result, "yellow"))]
            for r in proof.rows
        ]
        ui.table(["Scope", "Permission mode", "Deny", "Ask", "Control", "Result"], rows)
    for mode, reason in {
        row.mode: row.reason for row in proof.rows if row.reason not in ("", proof.reason)
    }.items():
        ui.say((f"  {mode}: {reason}", "dim"))
    ui.say(
        ("Live proof: ", "bold"),
        (proof.result, styles.get(proof.result, "yellow")),
        f". {proof.reason}",
    )
