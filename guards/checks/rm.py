"""rm: deletion stays inside the project."""

from __future__ import annotations

import os

from ..paths import checkout_of, names_in, shared_git_folder, upwards, within
from ..records import scratch
from ..repository import Repository
from ..scene import Finding
from ..shell.calls import DELETE
from ..shell.unknown import is_known, is_open, listing_in
from ..tree import landmarks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..scene import Scene
    from ..shell.calls import Access, Call

_VITAL = ("objects", "refs", "logs", "HEAD", "packed-refs")
_MOST_MOVES = 50  # A folder that is moved into itself would be followed for ever.


def check(scene: Scene) -> Iterator[Finding]:
    folders: dict[str, Call] = {}  # deleted with all that is in them
    deletions = list(scene.accesses(DELETE))
    for call, access in deletions:
        for path in _what_goes(scene, access.path):
            if scratch.is_own(scene, call, access, path) and not within(path, scene.project):
                continue
            root = _project_holding(scene, path)
            if finding := _judge(scene, call, access, path, root):
                yield finding
            elif root and access.recursive and (listing_in(path) or _is_folder(path)):
                folders[path] = call
    if _empties_project(scene, [access for _, access in deletions]):
        detail = f"Everything in {scene.project} would be deleted."
        yield Finding("rm.project-root", detail, deletions[-1][0])
    yield from _unsaved_work(scene, folders)


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _what_goes(scene: Scene, path: str) -> list[str]:
    """The path, and the origin of whatever was moved there first."""
    paths = [path]
    for each in paths:
        if len(paths) < _MOST_MOVES:
            paths += [source for source in scratch.moved_here(scene, each) if source not in paths]
    return paths


def _empties_project(scene: Scene, deletions: list[Access]) -> bool:
    """By `*` or a listing. Naming each of a small project's files is not the same mistake."""
    project, paths = scene.project, {access.path for access in deletions}
    listings = [listing for a in deletions if a.recursive and (listing := listing_in(a.path))]
    if project not in scene.disk.listed and not listings:
        return False
    visible = [f"{project}/{name}" for name in names_in(project) if not name.startswith(".")]
    if not visible:
        return f"{project}/*" in paths
    return all(path in paths or any(each.selects(path) for each in listings) for path in visible)


def _project_holding(scene: Scene, path: str) -> str | None:
    """The project folder, or the worktree of the same repository, that the path is in."""
    if within(path, scene.project):
        # Started in the home folder or above, only a repository below it is a project.
        return (
            scene.project if not within(scene.home, scene.project) else _own_checkout(scene, path)
        )
    ours, theirs = checkout_of(scene.project), checkout_of(path)
    if ours and theirs and ours != theirs and shared_git_folder(ours) == shared_git_folder(theirs):
        return theirs
    return None


def _own_checkout(scene: Scene, path: str) -> str | None:
    checkout = checkout_of(path)
    if checkout and not within(scene.home, checkout):
        return checkout
    return None if os.path.isdir(path) or not is_known(path) else scene.project


def _is_outside_anyway(scene: Scene, path: str) -> bool:
    """Whether the known part of the path already rules out every place where deleting is fine."""
    folder = next((entry for entry in upwards(path) if is_known(entry)), "/")
    return not (
        within(scene.project, folder)
        or _project_holding(scene, folder)
        or scratch.temp_root(scene, path)
        or scene.listed("rm.allow_paths", folder)
    )


def _judge(scene: Scene, call: Call, access: Access, path: str, root: str | None) -> Finding | None:
    if is_open(path) and not _is_outside_anyway(scene, path):
        detail = f"{path} cannot be known before it runs."
        return Finding("rm.unknown-target", detail, call, certain=False)
    if within(scene.project, path) or (path == root and os.path.isdir(path + "/.git")):
        holds = "is the project folder" if path in (scene.project, root) else "holds the project"
        return Finding("rm.project-root", f"{path} {holds}.", call)
    if root is None:
        if scene.listed("rm.allow_paths", os.path.dirname(path)) and not within(scene.home, path):
            return None
        return Finding(
            "rm.outside-project", f"{path} is outside the project, {scene.project}.", call
        )
    listing = listing_in(path)
    if listing and not within(listing.root, root + "/.git"):
        vital = [f"{root}/.git", *(f"{root}/.git/{name}" for name in _VITAL)]
        doomed = [entry for entry in vital if listing.selects(entry) and os.path.exists(entry)]
        if any(access.recursive or os.path.isfile(entry) for entry in doomed):
            return Finding(
                "rm.git-data", f"{doomed[0]} is among the paths that would be deleted.", call
            )
    return _judge_git_data(call, path, root)


def _judge_git_data(call: Call, path: str, root: str) -> Finding | None:
    names = path[len(root) + 1 :].split("/")
    lowered = [name.lower() for name in names]
    if ".git" not in lowered or path.endswith(".lock"):
        return None
    listing = listing_in(path)
    inside = names[lowered.index(".git") + 1 :]
    if (
        listing
        and listing.test
        and not any(listing.selects(f"{listing.root}/{name}") for name in (*_VITAL, "index"))
    ):
        return None if listing.selects(listing.root + "/index.lock") else _internals(call, path)
    if lowered[0] == ".git" and (not inside or inside[0] in _VITAL or listing):
        return Finding("rm.git-data", f"{path} holds the repository's history.", call)
    if lowered[0] != ".git" and not os.path.lexists(
        next(e for e in upwards(path) if e.lower().endswith("/.git"))
    ):
        return None  # Of a clone that this command makes.
    return _internals(call, path)


def _internals(call: Call, path: str) -> Finding:
    return Finding("rm.git-internals", f"{path} is part of a git repository's own files.", call)


def _unsaved_work(scene: Scene, folders: dict[str, Call]) -> Iterator[Finding]:
    by_checkout: dict[str, dict[str, Call]] = {}
    for path, call in folders.items():
        listing = listing_in(path)
        if listing and not listing.test:
            continue
        below = [] if listing else landmarks(scene.disk, path)
        nested = next((os.path.dirname(entry) for entry in below if entry.endswith("/.git")), None)
        if nested:
            yield Finding("rm.nested-checkout", f"{nested} is a git checkout of its own.", call)
        elif checkout := checkout_of(listing.root if listing else path):
            by_checkout.setdefault(checkout, {})[path] = call
    for checkout, targets in by_checkout.items():
        roots = {listing.root if (listing := listing_in(path)) else path for path in targets}
        pathspecs = [f":(literal){root}" for root in roots] if len(roots) < 50 else []
        changed = [
            path
            for path, status in Repository(checkout).changes(pathspecs).items()
            if "D" not in status
        ]
        for path, call in targets.items():
            if lost := [file for file in changed if _takes(path, file)]:
                more = f" and {len(lost) - 1} more" if lost[1:] else ""
                yield Finding(
                    "rm.uncommitted", f"Uncommitted changes to {lost[0]}{more} would be lost.", call
                )


def _takes(target: str, file: str) -> bool:
    listing = listing_in(target)
    return (
        any(map(listing.selects, upwards(os.path.dirname(file))))
        if listing
        else within(file, target)
    )
