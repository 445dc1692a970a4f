"""The tool calls in Claude Code's own transcripts."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..guards import places
from ..guards.paths import checkout_of, within
from ..guards.protocol import JUDGED_TOOLS

_LONGEST_NAME = 200  # The client cuts a longer folder name here, and adds a hash.


@dataclass(frozen=True)
class PastCall:
    tool: str
    input: Any
    cwd: str
    session: str
    project: str


def find(project: Path | None) -> list[Path]:
    """With a project, also those of clients that were started in its subfolders."""
    prefix = "".join(
        c if re.match("[a-zA-Z0-9]", c) else "-" * (1 + (c > "\uffff")) for c in str(project or "")
    )
    folders = Path(places.claude_folder(), "projects").glob(prefix[:_LONGEST_NAME] + "*")
    return sorted(file for folder in folders for file in folder.rglob("*.jsonl") if file.is_file())


class Reader:
    def __init__(self, project: Path | None, advance: Callable[[int], None]) -> None:
        self.project = str(project) if project else None
        self.advance = advance
        self.damaged = 0
        self._seen: set[str] = set()  # A resumed conversation repeats its earlier calls.

    def calls(self, path: Path) -> Iterator[PastCall]:
        started_in = None
        for entry in self._entries(path):
            cwd = entry.get("cwd")
            if not isinstance(cwd, str) or not cwd.startswith("/") or "\0" in cwd:
                continue
            if started_in is None:
                started_in = cwd
                project = self.project or checkout_of(cwd) or cwd
            if not within(started_in, project):
                return  # Of another project, whose name merely begins like this one's.
            for block in self._tool_uses(entry):
                yield PastCall(
                    block["name"], block["input"], cwd, str(entry.get("sessionId", "")), project
                )

    def _entries(self, path: Path) -> Iterator[dict[str, Any]]:
        try:
            with path.open("rb") as file:
                for line in file:
                    self.advance(len(line))
                    try:
                        yield dict(json.loads(line).items()) if line.strip() else {}
                    except (ValueError, AttributeError, RecursionError):
                        self.damaged += 1
        except OSError:
            self.damaged += 1

    def _tool_uses(self, entry: dict[str, Any]) -> Iterator[dict[str, Any]]:
        message = entry.get("message")
        content = message.get("content") if isinstance(message, dict) else None
        for block in content if isinstance(content, list) else ():
            if not isinstance(block, dict) or block.get("type") != "tool_use":
                continue
            name, use_id = block.get("name"), str(block.get("id") or len(self._seen))
            if not isinstance(name, str) or not isinstance(block.get("input"), dict):
                self.damaged += 1
            elif (name in JUDGED_TOOLS or name.startswith("mcp__")) and use_id not in self._seen:
                self._seen.add(use_id)
                yield block
