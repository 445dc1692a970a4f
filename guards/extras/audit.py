"""audit: each prompt goes to an owner-only log, with credentials masked."""

from __future__ import annotations

from ..credentials import mask
from ..policy import Policy
from ..protocol import Request
from ..records import store
from ..records.verdicts import as_line, now

NAME = "prompts.jsonl"
_LONGEST_PROMPT = 100_000


def run(request: Request, project: str, policy: Policy) -> None:
    prompt = mask(request.detail("prompt")[:_LONGEST_PROMPT])
    store.append(
        NAME,
        as_line({"time": now(), "project": project, "session": request.session, "prompt": prompt}),
    )
