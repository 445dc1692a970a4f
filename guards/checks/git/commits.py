"""Commits that no ref would hold any more."""

from __future__ import annotations

import os

from ...shell.unknown import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...repository import Repository
    from .losses import Losses
    from .situation import Situation

_RECENT_COMMITS = 500


def left_by_reset(situation: Situation, target: str) -> Losses:
    repository, branch = situation.repository, situation.branch()
    if _backed_up(situation, [branch, "HEAD"]):
        return
    if situation.did("commit"):
        yield (
            "git.lost-commits",
            f"The commit that this command makes would be left behind by {target}.",
        )
        return
    tip = repository.commit(branch or "HEAD")
    if target.startswith(("HEAD", "@")) and branch and tip:
        target = (
            branch + target.removeprefix("HEAD").removeprefix("@")
            if not target.startswith("@{")
            else branch + target
        )
    kept = repository.commit(target) if is_known(target) else ""
    if tip and (kept or not is_known(target) or situation.did("fetch")):
        yield from _stranded(repository, branch or "HEAD", tip, [branch], [kept] * bool(kept))


def left_by_deletion(situation: Situation, branches: list[str]) -> Losses:
    for branch in branches:
        tip = situation.repository.commit(f"refs/heads/{branch}")
        if tip and not _backed_up(situation, [branch]):
            yield from _stranded(situation.repository, branch, tip, branches, [])


def _backed_up(situation: Situation, names: list[str]) -> bool:
    """By an earlier call of the same command, which merges, pushes or names the commits."""
    for line, arguments in situation.earlier:
        operands = [word.partition(":")[0] for word in arguments.operands]
        if (
            line.verb in ("branch", "tag")
            and operands
            and not arguments.has("-D", "--delete", "-d", "-l", "--list")
        ) or (line.verb == "push" and not arguments.has("--delete")):
            sources = operands[1:] or ["HEAD"]
        elif line.verb in ("checkout", "switch") and (created := arguments.get("-b", "--create")):
            sources = [] if created in names else operands or ["HEAD"]
        else:
            sources = operands if line.verb == "merge" else []
        if not set(sources).isdisjoint(names):
            return True
    return False


def _stranded(
    repository: Repository, name: str, tip: str, leaving: list[str], kept: list[str]
) -> Losses:
    gone = [
        *(f"refs/heads/{branch}" for branch in leaving if branch),
        "refs/stash",
        "refs/hookwright/*",
    ]
    others = [*(f"--exclude={ref}" for ref in gone), "--glob=refs/*", *kept]
    commits = repository.output("rev-list", tip, "--not", *others, "--").split()
    if commits and not _already_merged(repository, tip, commits, leaving):
        count = "1 commit" if len(commits) == 1 else f"{len(commits)} commits"
        yield "git.lost-commits", f"{count} of {name}, up to {tip[:8]}, would be on no branch."


def _already_merged(
    repository: Repository, tip: str, commits: list[str], leaving: list[str]
) -> bool:
    """Whether the default branch has the same changes, squashed or rebased."""
    names = [prefix + name for name in repository.default_branches() for prefix in ("origin/", "")]
    for default in filter(None, (repository.commit(name) for name in names if name not in leaving)):
        base = repository.text("merge-base", tip, default)
        files = (
            repository.output("diff-tree", "-r", "-z", "--name-only", base, tip).split("\0")[:-1]
            if base
            else []
        )
        if not files:
            continue
        pathspecs = [f":(top,literal){file}" for file in files[:200]]
        if len(files) <= 200 and not repository.output(
            "diff-tree", "-r", tip, default, "--", *pathspecs
        ):
            return True
        recent = repository.output(
            "rev-list", f"-{_RECENT_COMMITS}", f"{base}..{default}", "--", *pathspecs
        )
        theirs = set(_patch_ids(repository, recent.split()))
        each = _patch_ids(repository, commits)
        if not theirs.isdisjoint(_patch_ids(repository, [f"{tip} {base}"])) or (
            each and theirs.issuperset(each)
        ):
            return True
    return False


def _patch_ids(repository: Repository, commits: list[str]) -> list[str]:
    listed = "".join(commit + "\n" for commit in commits).encode()
    patches = repository.output(
        "diff-tree", "--stdin", "-p", "--no-ext-diff", "--no-textconv", data=listed
    )
    rows = repository.output("patch-id", "--stable", data=os.fsencode(patches)).splitlines()
    return [row.split()[0] for row in rows]
