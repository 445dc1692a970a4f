"""install: a person approves new third-party code."""

from __future__ import annotations

import os

from ...scene import Finding
from ...shell.calls import RUN
from ...startup import load
from . import managers
from .managers import INERT, MANAGERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...scene import Scene


def check(scene: Scene) -> Iterator[Finding]:
    unpacked = None
    for call in scene.calls:
        if call.on_disk:
            continue
        if call.program in MANAGERS:
            action, arguments = managers.parse(call.program, call.args)
            if action and not arguments.has(*INERT):
                yield from (
                    load("checks.install.packages")
                    .Installation(scene, call, action, arguments)
                    .findings()
                )
        elif call.program in ("tar", "unzip"):
            unpacked = unpacked or load("checks.unknown_code").download_in(call.incoming())
        elif unpacked and any(a.kind == RUN and not os.path.exists(a.target) for a in call.files):
            address = load("checks.unknown_code").address(unpacked)
            yield Finding("install.download-run", f"Code from {address} would be run.", call)
