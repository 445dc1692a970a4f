"""secrets: credentials stay out of the conversation and out of git."""

from __future__ import annotations

from ...scene import Finding
from ...shell.calls import COPY, DELETE, EDIT, MOVE, SEND, WRITE
from ...startup import load
from .flow import leaks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...scene import Scene

_UPLOADERS = ("curl", "wget", "http", "nc", "ncat", "socat", "ssh", "mail", "sendmail")


def check(scene: Scene) -> Iterator[Finding]:
    for leak in leaks(scene, scene.reading.shown):
        yield Finding(leak.rule, f"{leak.what} would be printed.", leak.call)
    if any(scene.accesses(COPY, SEND, WRITE, EDIT, MOVE, DELETE)):
        yield from load("checks.secrets.changes").check(scene)
    for call in scene.calls:
        if call.program == "git" and ("add" in call.args or "stage" in call.args):
            yield from load("checks.secrets.staging").check(scene, call)
        elif call.program in _UPLOADERS:
            # A value picked out of a file and sent is being used; the whole file is being uploaded.
            for leak in leaks(scene, call.stdin + "".join(call.args)):
                if leak.is_file and leak.whole:
                    yield Finding("secrets.copy", f"{leak.what} would be uploaded.", call)
