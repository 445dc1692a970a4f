"""Walks below a folder, within the limit on entries."""

from __future__ import annotations

import os

from . import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# What is in these was downloaded or generated, and can be again.
_THIRD_PARTY = frozenset(
    "node_modules site-packages .venv __pycache__ .terraform .build .tox .gradle Pods _deps".split()
)


def entries_below(folder: str) -> Iterator[os.DirEntry[str]]:
    """Does not enter symlinks, `.git` or third-party folders."""
    pending, count = [folder], 0
    while pending and os.path.basename(folder) not in _THIRD_PARTY:
        try:
            entries = list(os.scandir(pending.pop()))
        except OSError:
            continue
        count += len(entries)
        limits.enforce(count, limits.ENTRIES_SEARCHED, f"entries below {folder}")
        yield from entries
        pending += [
            entry.path
            for entry in entries
            if entry.is_dir(follow_symlinks=False)
            and entry.name not in _THIRD_PARTY
            and entry.name != ".git"
        ]


def checkouts_below(folder: str) -> Iterator[str]:
    return (os.path.dirname(entry.path) for entry in entries_below(folder) if entry.name == ".git")
