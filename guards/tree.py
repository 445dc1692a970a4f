"""Walks below a folder, within the limit on entries."""

from __future__ import annotations

import os

from . import limits
from .sensitive import names_to_look_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .shell.disk import Disk

# What is in these was downloaded or generated, and can be again.
_THIRD_PARTY = frozenset(
    "node_modules site-packages .venv __pycache__ .terraform .build .tox .gradle Pods _deps".split()
)
_NOT_ENTERED = _THIRD_PARTY | {".git"}


def _listings(top: str) -> Iterator[tuple[str, list[os.DirEntry[str]]]]:
    """Does not enter symlinks, `.git` or third-party folders."""
    pending, count = [top] * (os.path.basename(top) not in _THIRD_PARTY), 0
    while pending:
        folder = pending.pop()
        try:
            entries = list(os.scandir(folder))
        except OSError:
            continue
        if any(entry.name == "CACHEDIR.TAG" for entry in entries):  # such as cargo's target
            continue
        count += len(entries)
        limits.enforce(count, limits.ENTRIES_SEARCHED, f"entries below {top}")
        yield folder, entries
        folders = [entry for entry in entries if entry.is_dir(follow_symlinks=False)]
        pending += [entry.path for entry in folders if entry.name not in _NOT_ENTERED]


def entries_below(folder: str) -> Iterator[os.DirEntry[str]]:
    return (entry for _, entries in _listings(folder) for entry in entries)


def landmarks(disk: Disk, top: str) -> list[str]:
    """Each `.git` and each file that may be secret. One walk serves all guards."""
    if top not in disk.landmarks:
        found = []
        for folder, entries in _listings(top):
            names = [entry.name for entry in entries]
            notable = names_to_look_at(folder, names) + [".git"] * (".git" in names)
            found += [os.path.join(folder, name) for name in notable]
        disk.landmarks[top] = found
    return disk.landmarks[top]
