"""The log of calls that were stopped."""

from __future__ import annotations

import time

from ..reasons import one_line
from ..shell.syntax import without_content
from ..startup import json_string, parse_json
from . import store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..engine import Decision
    from ..protocol import Request

NAME = "log.jsonl"
FIELDS = ("time", "id", "project", "verdict", "rule", "tool", "command")


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def as_line(fields: dict[str, str]) -> str:
    pairs = (f"{json_string(name)}: {json_string(value)}" for name, value in fields.items())
    return '{"version": 1, ' + ", ".join(pairs) + "}"


def summary(request: Request, decision: Decision) -> str:
    """The command or path, with no credential and nothing that may be a file's content."""
    text = request.subject
    tree = decision.scene.reading.tree if decision.scene else None
    if tree is not None:
        text = without_content(text, tree)
    elif "command" in request.input:  # Not parsed, so only what comes before any data is safe.
        end = min(position for sign in "\n'\"<>" if (position := (text + sign).find(sign)) >= 0)
        text = text[:end] + "…" * (end < len(text))
    return one_line(text, 1000)


def record(request: Request, project: str, decision: Decision, approval_id: str) -> None:
    values = (
        now(),
        approval_id,
        project,
        decision.verdict,
        decision.rule,
        request.tool,
        summary(request, decision),
    )
    store.append(NAME, as_line(dict(zip(FIELDS, values, strict=True))))


def entries() -> list[dict[str, str]]:
    """Oldest first. A damaged line is skipped."""
    found = []
    for line in store.lines(NAME):
        try:
            entry = parse_json(line)
            found.append({name: str(entry[name]) for name in FIELDS})
        except (ValueError, LookupError, TypeError):
            continue
    return found
