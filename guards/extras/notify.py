"""notify: a notification when the agent finishes or waits."""

from __future__ import annotations

import os
import shutil
import subprocess

from ..policy import Policy
from ..protocol import Request, terminal_sequence
from ..reasons import one_line

# The text is always an argument, and never part of a script.
_APPLESCRIPT = (
    "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"
)
_DESKTOPS = (["notify-send", "--"], ["osascript", "-e", _APPLESCRIPT, "--"])


def run(request: Request, project: str, policy: Policy) -> str | None:
    title = one_line(f"Claude Code: {os.path.basename(project)}", 80)
    message = one_line(request.detail("message") or "Finished.", 200)
    for program, *args in _DESKTOPS:
        if path := shutil.which(program):
            shown = subprocess.run(
                [path, *args, title, message], capture_output=True, timeout=5, check=False
            )
            if shown.returncode == 0:
                return None
    return terminal_sequence(f"\x1b]9;{title}: {message}\x07\x07")
