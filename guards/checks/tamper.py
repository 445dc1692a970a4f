"""tamper: the guards stay on. The rules about `hookwright` commands are patterns."""

from __future__ import annotations

import os

from .. import places
from ..paths import upwards, within
from ..records.scratch import temp_root
from ..scene import Finding
from ..shell.calls import CHANGES, CHMOD, CREATE, DELETE, EDIT, MOVE, WRITE
from ..shell.unknown import is_known, listing_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..scene import Scene
    from ..shell.calls import Access

_NAMES = ("settings.json", "settings.local.json", *places.POLICY_NAMES.values(), "hooks")


def check(scene: Scene) -> Iterator[Finding]:
    guarded = guarded_paths(scene)
    for call, access in scene.accesses(*CHANGES, CHMOD, CREATE):
        if call.program == "mkdir" and not within(
            access.path, os.path.realpath(places.state_folder())
        ):
            continue
        if access.kind == CHMOD and any(
            "+" in word or word[-3:-2] == "7" for word in call.args[:2]
        ):
            continue  # Adds permissions, so nothing stops working.
        paths = {access.path} if access.kind in (DELETE, MOVE) else {access.path, access.target}
        for path in paths:
            if hit := _reached(scene, access, path, guarded):
                yield Finding("tamper.settings", f"{hit} would be changed.", call)
            elif hit := _protected(scene, access, path):
                yield Finding("tamper.protected-path", f"{hit} is protected by the policy.", call)


def guarded_paths(scene: Scene) -> set[str]:
    folders = (scene.project + "/.claude", places.claude_folder())
    paths = [f"{folder}/{name}" for folder in folders for name in (*_NAMES, "hooks/hookwright.sh")]
    paths += [places.data_folder(), places.state_folder(), *places.MANAGED_FOLDERS]
    return {*paths, *(scene.disk.follow(scene.disk.locate("/", path)) for path in paths)}


def _reached(scene: Scene, access: Access, path: str, guarded: set[str]) -> str | None:
    lower = path.lower()
    if any(within(lower, each.lower()) for each in guarded):
        return path
    # The same files of another project or worktree, but not of a test fixture in a temp folder.
    if any(f"/.claude/{name}/" in lower + "/" for name in _NAMES):
        return path if within(path, scene.project) or not temp_root(scene, path) else None
    listing = listing_in(path)
    for each in sorted(guarded):
        if listing:
            holders = upwards(each) if access.recursive else [each] * os.path.isfile(each)
            taken = any(map(listing.selects, holders))
        elif access.kind == WRITE:
            taken = access.recursive and os.path.dirname(each) == path
        else:
            taken = access.recursive and within(each, path)
        if taken and os.path.lexists(each):
            return each
    return None


def _protected(scene: Scene, access: Access, path: str) -> str | None:
    if scene.listed("tamper.paths", path):
        return path
    listing = listing_in(path)
    removes_folder = access.recursive and access.kind in (DELETE, MOVE, EDIT) and is_known(path)
    if not scene.policy.options["tamper.paths"] or not (listing or removes_folder):
        return None
    from ..tree import entries_below

    below = (entry.path for entry in entries_below(listing.root if listing else path))
    return next(
        (
            p
            for p in below
            if scene.listed("tamper.paths", p) and (not listing or listing.selects(p))
        ),
        None,
    )
