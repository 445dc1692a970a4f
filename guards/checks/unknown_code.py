"""Text that cannot be known, and is run."""

from __future__ import annotations

from ..scene import Finding
from ..shell.unknown import producers, unknowns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..scene import Scene
    from ..shell.calls import Call

_DOWNLOADERS = ("curl", "wget", "http", "https", "xh", "fetch", "aria2c")
_INTERPRETERS = ("python", "node", "bun", "deno", "tsx", "ruby", "perl", "php")


def download_in(text: str) -> Call | None:
    for call in producers(text):
        if call.program in _DOWNLOADERS or call.argv[:2] == ["gh", "api"]:
            return call
    return None


def address(download: Call) -> str:
    return next((word for word in download.args if "://" in word), "the network")


def check(scene: Scene) -> Iterator[Finding]:
    for call in scene.calls:
        if not call.unknown_code:
            continue
        inline = call.program in _INTERPRETERS and len(call.unknown_code.strip()) > 1
        if inline:
            continue  # Code that merely has a value pasted into it.
        download = download_in(call.unknown_code)
        if download and "install" in scene.policy.guards:
            yield Finding(
                "install.download-run", f"Code from {address(download)} would be run.", call
            )
        elif call.program not in _INTERPRETERS:
            source = unknowns(call.unknown_code)[0].label
            detail = f"A shell would run {source}, whose text cannot be known."
            yield Finding("core.unknown-code", detail, call, certain=False)
