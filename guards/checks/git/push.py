"""`git push`: forcing, and the default branch."""

from __future__ import annotations

from ...scene import Finding
from ...shell.unknown import is_open
from ...startup import load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...scene import Scene
    from ...shell.calls import Call
    from ...shell.gitline import GitLine
    from ...shell.options import Arguments
    from .situation import Situation


def check(scene: Scene, call: Call, line: GitLine, arguments: Arguments) -> Iterator[Finding]:
    remote, *refspecs = arguments.operands or ["origin"]
    plain_force = arguments.has("--force", "--mirror") or any(
        spec.startswith("+") for spec in refspecs
    )
    if plain_force:
        yield Finding(
            "git.force-push", f"This would overwrite history on {remote} without checking it.", call
        )
    forced = plain_force or arguments.has("--force-with-lease")
    deletes = arguments.has("--delete") or any(spec.startswith(":") for spec in refspecs)
    if not (forced or deletes or "git.push-default" in scene.policy.verdicts):
        return

    situation: Situation | None = load("checks.git.situation").Situation.at(
        scene, call, line.folder
    )
    defaults = (
        situation.repository.default_branches("origin" if is_open(remote) else remote)
        if situation
        else ["main", "master"]
    )
    if arguments.has("--all", "--mirror", "--branches"):
        refspecs = defaults[:1]
    for spec in refspecs or ([] if arguments.has("--tags") else ["HEAD"]):
        branch = (
            spec.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/").removeprefix("heads/")
        )
        if branch in ("HEAD", "@") and situation:
            branch = situation.branch() if refspecs else _destination(situation)
        removed = arguments.has("--delete") or spec.startswith(":")
        if (forced or removed) and (branch in defaults or branch == "*" or is_open(branch[:1])):
            effect = "deleted" if removed else "rewritten"
            certain = not is_open(branch)
            what = (
                f"The default branch, {branch},"
                if certain
                else f"{branch}, which may be the default branch,"
            )
            yield Finding(
                "git.default-branch",
                f"{what} would be {effect} on {remote}.",
                call,
                certain=certain,
            )
        elif branch in defaults:
            yield Finding(
                "git.push-default", f"This pushes straight to the default branch, {branch}.", call
            )


def _destination(situation: Situation) -> str:
    branch, repository = situation.branch(), situation.repository
    if repository.text("config", "push.default") in ("upstream", "tracking"):
        return (
            repository.text("config", f"branch.{branch}.merge").removeprefix("refs/heads/")
            or branch
        )
    return branch
