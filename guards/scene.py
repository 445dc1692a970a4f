"""What a guard is given, and what it gives back."""

from __future__ import annotations

import os

from . import places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .policy import Policy
    from .protocol import Request
    from .shell.calls import Access, Call, Reading


class Finding:
    def __init__(
        self, rule: str, detail: str, call: Call | None = None, *, certain: bool = True
    ) -> None:
        self.rule = rule
        self.detail = detail  # one sentence, with the resolved path or package
        self.call = call
        self.certain = certain and not (call and call.guessed)
        self.verdict = "ask"  # until the policy has been consulted


class Scene:
    def __init__(self, request: Request, reading: Reading, policy: Policy, project: str) -> None:
        self.request = request
        self.reading = reading
        self.calls = reading.calls
        self.disk = reading.disk
        self.policy = policy
        self.project = os.path.realpath(project)
        self.home = os.path.realpath(places.home())

    def accesses(self, *kinds: str) -> Iterator[tuple[Call, Access]]:
        return (
            (call, access) for call in self.calls for access in call.files if access.kind in kinds
        )

    def before(self, call: Call) -> list[Call]:
        return self.calls[: self.calls.index(call)]

    def listed(self, setting: str, path: str) -> bool:
        """Whether a list of patterns in the policy names this path, or a folder above it."""
        patterns = self.policy.options[setting]
        if not patterns:
            return False
        from .paths import upwards, within
        from .shell.globs import matches

        for pattern in patterns:
            if "/" not in pattern.rstrip("/") and setting != "rm.allow_paths":
                inside = (
                    os.path.relpath(path, self.project)
                    if within(path, self.project)
                    else os.path.basename(path)
                )
                hit = any(matches(name, pattern.rstrip("/")) for name in inside.split("/"))
            else:
                full = os.path.realpath(os.path.join(self.project, os.path.expanduser(pattern)))
                variants = (full, full.replace("/**/", "/"))
                hit = any(
                    entry == full or matches(entry, v) for entry in upwards(path) for v in variants
                )
            if hit:
                return True
        return False
