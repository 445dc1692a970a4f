"""A person's approval of one exact call, good once."""

from __future__ import annotations

import os
import time
from hashlib import sha256

from ..paths import names_in
from . import store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..engine import Decision
    from ..protocol import Request

SECONDS = 600
# A retry may word these differently and still be the same call.
_INCIDENTAL = ("description", "timeout", "timeout_ms", "run_in_background")


def identify(request: Request, decision: Decision) -> str:
    """Empty for the one call that no approval may cover: approving."""
    if any(finding.rule == "tamper.approval" for finding in decision.findings):
        return ""
    fields = sorted(item for item in request.input.items() if item[0] not in _INCIDENTAL)
    return sha256(ascii((request.cwd, request.tool, fields)).encode()).hexdigest()[:12]


def grant(approval_id: str) -> None:
    folder = store.make_folder("approvals")
    for name in names_in(folder):
        if (
            name.startswith(approval_id)
            or time.time() - os.lstat(f"{folder}/{name}").st_mtime > SECONDS
        ):
            os.unlink(f"{folder}/{name}")
    os.close(os.open(f"{folder}/{approval_id}", os.O_CREAT | os.O_WRONLY, 0o600))


def redeem(approval_id: str, request: Request, scope: str) -> bool:
    """The first call to come takes the approval, and each scope's handler may honour it once."""
    path, call = store.path_of(f"approvals/{approval_id}"), ascii((request.session, request.use_id))
    try:
        if not 0 <= time.time() - os.stat(path).st_mtime <= SECONDS:
            return False
        try:
            os.symlink(call, path + ".call")
        except FileExistsError:
            if os.readlink(path + ".call") != call:
                return False
        os.symlink(call, f"{path}.{scope}")
    except OSError:
        return False
    return True
