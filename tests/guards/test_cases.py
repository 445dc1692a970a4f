"""The labelled cases in tests/cases. They are our own, and model-labelled."""

import json

import pytest

from hookwright.guards import catalogue
from support import load_cases

PACKS = [name for name, entry in catalogue.entries().items() if entry.kind == "pack"]


@pytest.mark.parametrize(
    "case", load_cases(), ids=lambda c: str(c.get("command") or c["input"])[:70]
)
@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_verdict(case, shell, shops):
    box = shops[case.get("fixture", "dirty")]
    text = json.dumps(case.get("input") or {"command": case["command"]})
    text = text.replace("@PROJECT@", str(box.project)).replace("@HOME@", str(box.home))
    guards = catalogue.default_guards() + PACKS * (case["guard"] in PACKS)
    decision = box.judge(
        json.loads(text),
        case.get("tool", "Bash"),
        cwd=case.get("cwd", ""),
        rules=f"guards = {guards}",
        SHELL=f"/bin/{shell}",
    )
    reason = decision.reason("0123456789ab")
    assert decision.verdict in (
        ("ask", "deny") if case["expect"] == "stop" else (case["expect"],)
    ), reason
    assert decision.rule not in ("core.error", "core.limit"), reason
    assert len(reason.splitlines()) <= 4
    assert decision.rule in reason
    assert "zq81x" not in reason
