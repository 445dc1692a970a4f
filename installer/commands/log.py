"""hookwright log"""

import re
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ...guards.paths import within
from ...guards.records import verdicts
from .. import scopes, ui
from ..errors import USAGE, Problem

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def run(
    rule: str,
    verdict: str | None,
    since: str,
    limit: int,
    summary: bool,
    everywhere: bool,
    as_json: bool,
    project: Path | None,
) -> int:
    root = "/" if everywhere else str(scopes.find_project(project))
    earliest = _earliest(since) if since else ""
    entries = [
        entry
        for entry in verdicts.entries()
        if within(entry["project"], root)
        and (not rule or rule in (entry["rule"], entry["rule"].partition(".")[0]))
        and verdict in (None, entry["verdict"])
        and entry["time"] >= earliest
    ]
    counts = Counter((entry["rule"], entry["verdict"]) for entry in entries).most_common()
    if as_json:
        ui.print_json(
            [{"rule": r, "verdict": v, "count": n} for (r, v), n in counts]
            if summary
            else entries[-limit:]
        )
    elif not entries:
        ui.say(
            "Nothing was stopped that matches.",
            "" if everywhere else " For every project, add --all.",
        )
    elif summary:
        ui.table(
            ["Calls", "Verdict", "Rule"],
            [[str(n), (v, ui.VERDICT_STYLES.get(v, "")), r] for (r, v), n in counts],
        )
    else:
        ui.say_lines(line for entry in entries[-limit:] for line in describe(entry))
        if 0 < limit < len(entries):
            ui.say((f"The newest {limit} of {len(entries)}. For all, use --limit 0.", "dim"))
    return 0


def describe(entry: dict[str, str]) -> list[list[ui.Part]]:
    verdict = (f"{entry['verdict']:4}", ui.VERDICT_STYLES.get(entry["verdict"], ""))
    where = f"  {entry['project']}" + f"  id {entry['id']}" * bool(entry["id"])
    tool = "" if entry["tool"] == "Bash" else entry["tool"] + " "
    return [
        [f"{entry['time']}  ", verdict, (f"  {entry['rule']}", "bold"), (where, "dim")],
        [f"    {tool}{entry['command']}"],
    ]


def _earliest(since: str) -> str:
    try:
        if span := re.fullmatch(r"(\d+)([mhdw])", since):
            moment = datetime.now(UTC) - timedelta(**{_UNITS[span[2]]: int(span[1])})
        else:
            moment = datetime.fromisoformat(since).astimezone(UTC)
    except (ValueError, OverflowError):
        raise Problem(
            f"--since cannot read `{since}`.", "Write 30m, 12h, 7d, 2w or 2027-01-31.", USAGE
        ) from None
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")
