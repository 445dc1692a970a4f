"""git: uncommitted work and shared history survive."""

from __future__ import annotations

from ...scene import Finding
from ...shell.gitline import GitLine
from ...shell.options import Arguments
from ...startup import load
from .options import OPTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...scene import Scene
    from ...shell.calls import Call

_MODULES = {
    "push": "push",
    **dict.fromkeys(
        ("reset", "checkout", "restore", "switch", "clean", "worktree", "stash", "branch"), "losses"
    ),
}
_RUN_HOOKS = ("commit", "merge", "push", "rebase", "am", "pull", "cherry-pick", "revert")
_HOOK_MANAGERS = ("HUSKY", "LEFTHOOK")


def check(scene: Scene) -> Iterator[Finding]:
    for call in scene.calls:
        if call.program != "git":
            continue
        line = GitLine(call)
        arguments = Arguments(line.args, OPTIONS.get(line.verb, ""))
        if arguments.has("--help", "-h", "--dry-run"):
            continue
        if how := _skips_hooks(call, line, arguments):
            yield Finding(
                "git.no-verify", f"`git {line.verb}` with {how} skips the repository's hooks.", call
            )
        if line.verb in _MODULES:
            yield from load("checks.git." + _MODULES[line.verb]).check(scene, call, line, arguments)


def _skips_hooks(call: Call, line: GitLine, arguments: Arguments) -> str | None:
    if line.verb == "config":
        words = [word.lower() for word in arguments.operands[-2:]]
        return (
            "core.hooksPath"
            if words in (["core.hookspath", "/dev/null"], ["core.hookspath", ""])
            else None
        )
    if line.verb not in _RUN_HOOKS:
        return None
    if arguments.has("--no-verify"):
        return "--no-verify"
    if "core.hookspath" in line.settings:
        return "core.hooksPath"
    return next((f"{name}=0" for name in _HOOK_MANAGERS if call.state.text(name) == "0"), None)
