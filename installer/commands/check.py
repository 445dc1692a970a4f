"""hookwright check"""

import os
import shlex
import sys
from pathlib import Path
from typing import Any

from ...guards import limits
from ...guards.engine import Decision, finding_for, judge_strictest
from ...guards.protocol import Request
from ...guards.reasons import describe, one_line
from ...guards.shell.calls import Call
from ...guards.shell.unknown import show
from .. import scopes, ui

_MOST_CALLS_SHOWN = 200


def run(command: str, scope: str | None, as_json: bool, project: Path | None) -> int:
    root = scopes.find_project(project)
    if command == "-":
        command = os.fsdecode(sys.stdin.buffer.read(limits.PAYLOAD_BYTES))
    cwd = Path.cwd() if Path.cwd().is_relative_to(root) else root
    try:
        policies = scopes.policies(root, scope)
        decision = judge_strictest(
            Request.of("Bash", {"command": command}, str(cwd)), list(policies.values()), str(root)
        )
    except limits.CannotJudge as error:
        policies, decision = {}, Decision([finding_for(error)])
    result = {
        "verdict": decision.verdict,
        "rule": decision.rule or None,
        "reason": decision.reason(),
        "policies": list(policies),
        "findings": [
            {"rule": f.rule, "verdict": f.verdict, "detail": describe(f)}
            for f in decision.findings[:_MOST_CALLS_SHOWN]
        ],
        "calls": [
            _describe_call(call)
            for call in (decision.scene.calls if decision.scene else [])[:_MOST_CALLS_SHOWN]
        ],
    }
    if as_json:
        ui.print_json(result)
    else:
        _show(result, str(cwd), len(decision.scene.calls) if decision.scene else 0)
    return int(decision.verdict != "pass")


def _describe_call(call: Call) -> dict[str, Any]:
    words = [show(word) for word in call.argv[:100]]
    plain = [
        word if word and not any(map(str.isspace, word)) else shlex.quote(word) for word in words
    ]
    return {
        "command": one_line(" ".join(plain), 300),
        "program": show(call.program),
        "folder": show(call.cwd),
        "via": [one_line(label) for label in call.via],
        "files": [
            {
                "action": a.kind,
                "word": one_line(a.word),
                "path": one_line(a.path if a.kind in ("delete", "move") else a.target),
            }
            for a in call.files[:100]
        ],
    }


def _show(result: dict[str, Any], cwd: str, count: int) -> None:
    lines: list[list[ui.Part]] = [[("Would run:" if count else "No command was found.", "bold")]]
    for call in result["calls"]:
        notes = [f"in {call['folder']}"] * (call["folder"] != cwd) + [
            f"via {' → '.join(call['via'])}"
        ] * bool(call["via"])
        lines.append(["  ", call["command"], (f"  ({', '.join(notes)})" if notes else "", "dim")])
        lines += [
            [(f"      {file['action']} {file['word']} → {file['path']}", "cyan")]
            for file in call["files"]
        ]
    if count > _MOST_CALLS_SHOWN:
        lines.append([f"  and {count - _MOST_CALLS_SHOWN} more"])
    verdict = result["verdict"]
    note = "  (nothing is installed here, so by the default policy)" * (
        result["policies"] == ["default"]
    )
    lines.append(
        [("Verdict: ", "bold"), (verdict, "bold " + ui.VERDICT_STYLES[verdict]), (note, "dim")]
    )
    ui.say_lines([*lines, *(["  " + line] for line in result["reason"].splitlines())])
