"""hookwright replay"""

import os
import signal
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from ...guards import catalogue
from ...guards.engine import judge_strictest
from ...guards.policy import Policy
from ...guards.protocol import Request
from ...guards.records.verdicts import summary
from .. import runtime, scopes, transcripts, ui
from ..transcripts import PastCall

_BATCH = 50
_EXAMPLES = 3
_WORKERS = min(os.cpu_count() or 1, 8)
_CAVEAT = "Verdicts use today's files and git state, so they can differ from those at the time."
Outcome = tuple[str, str, str]  # the rule, its verdict and the command


def run(everywhere: bool, scope: str | None, as_json: bool, project: Path | None) -> int:
    root = scopes.find_project(project)
    result = replay(list(scopes.policies(root, scope).values()), None if everywhere else root)
    if as_json:
        ui.print_json(result)
    else:
        show(result)
    return 0


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    runtime.use_own_programs()


def _judge_batch(calls: list[PastCall], policies: list[Policy]) -> list[Outcome]:
    outcomes = []
    for call in calls:
        request = Request.of(call.tool, call.input, call.cwd, call.session)
        decision = judge_strictest(request, policies, call.project)
        example = (
            ""
            if decision.verdict == "pass"
            else f"{call.tool} ".removeprefix("Bash ") + summary(request, decision)
        )
        outcomes.append((decision.rule, decision.verdict, example[:200]))
    return outcomes


def _outcomes(calls: Iterator[PastCall], policies: list[Policy]) -> Iterator[Outcome]:
    """Only a few batches are in memory at a time."""
    pending: deque[Future[list[Outcome]]] = deque()
    with ProcessPoolExecutor(_WORKERS, get_context("spawn"), _start_worker) as pool:
        while batch := list(islice(calls, _BATCH)):
            pending.append(pool.submit(_judge_batch, batch, policies))
            if len(pending) > 2 * _WORKERS:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()


def replay(policies: list[Policy], project: Path | None) -> dict[str, Any]:
    files = transcripts.find(project)
    total, rules = 0, dict[tuple[str, str], dict[str, Any]]()
    with ui.progress() as progress:
        task = progress.add_task("Replaying", total=sum(file.stat().st_size for file in files))
        reader = transcripts.Reader(project, lambda size: progress.advance(task, size))
        for rule, verdict, example in _outcomes(
            (call for file in files for call in reader.calls(file)), policies
        ):
            total += 1
            if verdict != "pass":
                row = rules.setdefault(
                    (rule, verdict),
                    {
                        "rule": rule,
                        "verdict": verdict,
                        "count": 0,
                        "examples": [],
                        "relax": _relaxation(rule, verdict),
                    },
                )
                row["count"] += 1
                if len(row["examples"]) < _EXAMPLES and example not in row["examples"]:
                    row["examples"].append(example)
    return {
        "transcripts": len(files),
        "calls": total,
        "stopped": sum(row["count"] for row in rules.values()),
        "damaged_lines": reader.damaged,
        "rules": sorted(rules.values(), key=lambda row: -row["count"]),
        "note": _CAVEAT,
    }


def _relaxation(rule: str, verdict: str) -> str | None:
    if verdict == "ask" and catalogue.rules().get(rule, {"required": rule.startswith("core.")}).get(
        "required"
    ):
        return None
    return f'"{rule}" = "{"ask" if verdict == "deny" else "off"}"'


def show(result: dict[str, Any]) -> None:
    if not result["transcripts"]:
        ui.say("No Claude Code transcripts were found. For those of every project, add --all.")
        return
    share = result["stopped"] / max(result["calls"], 1)
    ui.say(
        (
            f"{result['stopped']:,} of {result['calls']:,} calls ({share:.1%}) would "
            "have been stopped.",
            "bold",
        ),
        " Nothing was run.",
    )
    for row in result["rules"]:
        ui.say(
            f"{row['count']:6,}  ",
            (f"{row['verdict']:4}", ui.VERDICT_STYLES[row["verdict"]]),
            (f"  {row['rule']}", "bold"),
        )
        ui.say_lines([f"          {example}"] for example in row["examples"])
        if row["relax"]:
            ui.say((f"          To relax it, under [rules]: {row['relax']}", "dim"))
    if result["damaged_lines"]:
        ui.say((f"Damaged lines skipped: {result['damaged_lines']:,}", "yellow"))
    ui.say((result["note"], "dim"))
