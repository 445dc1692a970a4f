"""hookwright list"""

from pathlib import Path
from typing import Any

from ...guards import catalogue
from ...guards.policy import Policy
from .. import scopes, ui


def run(scope: str | None, as_json: bool, project: Path | None) -> int:
    policies = scopes.policies(scopes.find_project(project), scope)
    policies.pop("default", None)
    defaults = {rule: values["verdict"] for rule, values in catalogue.rules().items()}
    custom = {
        rule: "off"
        for policy in policies.values()
        for rule in policy.verdicts
        if rule not in defaults
    }
    rows = [
        _row(entry.name, entry.kind, entry.summary, defaults, policies)
        for entry in catalogue.entries().values()
    ]
    rows += [_row("custom", "guard", "Your own rules", custom, policies)] * bool(custom)
    if as_json:
        ui.print_json(rows)
        return 0
    for row in rows:
        where = f"installed: {', '.join(row['installed'])}" if row["installed"] else "not installed"
        ui.say(
            (row["name"], "bold"),
            f" ({row['kind']}) ",
            (where, "green" if row["installed"] else "dim"),
        )
        ui.say(f"  {row['summary']}")
        for rule in row["rules"]:
            verdicts = rule["verdicts"] or {"": rule["default"]}
            several = len(set(verdicts.values())) > 1
            shown = verdicts.items() if several else [("", next(iter(verdicts.values())))]
            ui.say(
                f"    {rule['id']:28}",
                *((f" {name}:{v}" if name else f" {v}", ui.VERDICT_STYLES[v]) for name, v in shown),
            )
    return 0


def _row(
    name: str, kind: str, summary: str, defaults: dict[str, str], policies: dict[str, Policy]
) -> dict[str, Any]:
    having = {
        scope: p for scope, p in policies.items() if name in (*p.guards, catalogue.CORE, "custom")
    }
    rules = [
        {
            "id": rule,
            "default": default,
            "verdicts": {scope: p.verdicts.get(rule, "off") for scope, p in having.items()},
        }
        for rule, default in defaults.items()
        if rule.startswith(name + ".")
    ]
    return {
        "name": name,
        "kind": kind,
        "summary": summary,
        "installed": list(having),
        "rules": rules,
    }
