"""The process that Claude Code starts: one event in, one answer out."""

from __future__ import annotations

import gc
import os
import sys

from . import limits, places, protocol
from .engine import Decision, finding_for, judge
from .limits import OutOfTime
from .policy import Policy
from .process import cap_memory, read_all
from .records import store
from .startup import Deadline, load


def main() -> None:
    """Arguments: the scope, and `extras` for the events of the ready-made hooks."""
    gc.disable()  # The process is gone before a collection would pay.
    scope, *rest = sys.argv[1:] or ["project"]
    code, stdout, stderr = _run_extras(scope) if rest == ["extras"] else _guard(scope)
    os.write(1, stdout.encode("utf-8", "replace"))
    os.write(2, stderr.encode("utf-8", "replace"))
    os._exit(code)  # Tearing the interpreter down would take another millisecond.


def _receive(scope: str) -> tuple[protocol.Request, str, Policy]:
    with Deadline():
        request = protocol.Request.parse(read_all(0, limits.PAYLOAD_BYTES, "bytes of input"))
        started_in = os.path.realpath(os.environ.get("CLAUDE_PROJECT_DIR") or request.cwd)
        project, policy_path = places.locate(scope, started_in)
        if request.session != protocol.DOCTOR_SESSION:
            store.touch(store.last_call_name(policy_path))
        return request, project, Policy.cached(policy_path)


def _guard(scope: str) -> tuple[int, str, str]:
    try:
        request, project, policy = _receive(scope)
    except (Exception, OutOfTime) as error:
        return protocol.answer("ask", Decision([finding_for(error)]).reason())
    decision = judge(request, policy, project, when_slow=lambda: cap_memory(0))
    if decision.findings:
        cap_memory(0, 2 * limits.MEMORY_BYTES)  # Room to answer, even if all was used.
    try:
        return _conclude(scope, request, project, decision)
    except Exception:  # In the records or a ready-made hook: the verdict stands.
        return protocol.answer(decision.verdict, decision.reason())


def _conclude(
    scope: str, request: protocol.Request, project: str, decision: Decision
) -> tuple[int, str, str]:
    is_real = request.session != protocol.DOCTOR_SESSION and decision.rule != "core.probe"
    if decision.findings and is_real:
        approvals = load("records.approvals")
        approval_id = approvals.identify(request, decision)
        if approval_id and approvals.redeem(approval_id, request, scope):
            return protocol.answer("pass", "")
        load("records.verdicts").record(request, project, decision, approval_id)
        return protocol.answer(decision.verdict, decision.reason(approval_id))
    if (scene := decision.scene) and not decision.findings:
        if is_real and "rm" in scene.policy.guards:
            load("records.scratch").remember(scene)
        for module in scene.policy.hooks.get("PreToolUse", ()):
            if reason := load(module).approve(scene):
                return protocol.answer("allow", reason)
    return protocol.answer(decision.verdict, decision.reason())


def _run_extras(scope: str) -> tuple[int, str, str]:
    """A fault here is reported on standard error and never blocks the agent."""
    stdout = stderr = ""
    try:
        request, project, policy = _receive(scope)
    except (Exception, OutOfTime) as error:
        return 0, "", f"hookwright: {finding_for(error).detail}\n"
    for module in policy.hooks.get(request.event, ()):
        try:
            hook = load(module)
            if request.session == protocol.DOCTOR_SESSION:  # It only asks whether this is reached.
                stdout += f"{module}\n"
            else:
                stdout += hook.run(request, project, policy) or ""
        except Exception as error:
            stderr += f"hookwright: {module} failed: {error}\n"
    return 0, stdout, stderr
