"""hookwright allow"""

from ...guards.records import approvals, verdicts
from .. import ui
from ..errors import Problem
from .log import describe


def run(approval_id: str) -> int:
    ui.require_terminal("Only a person approves a call. Run this in a terminal of your own.")
    refusals = [entry for entry in verdicts.entries() if approval_id and entry["id"] == approval_id]
    if not refusals or not approval_id.isalnum():
        raise Problem(
            f"No stopped call has the id `{approval_id}`.", "`hookwright log --all` shows the ids."
        )
    ui.say_lines(describe(refusals[-1]))
    if not ui.confirm("Let this exact call through once?", default=False):
        raise Problem("Not approved.")
    approvals.grant(approval_id)
    ui.say(
        f"Approved for the next {approvals.SECONDS // 60} minutes. "
        "Ask the agent to repeat the call unchanged."
    )
    return 0
