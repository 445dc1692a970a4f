"""Small questions about paths and files."""

from __future__ import annotations

import os
import stat

from . import limits
from .process import read_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def upwards(path: str) -> Iterator[str]:
    """The path, then each folder above it."""
    yield path
    while (parent := os.path.dirname(path)) not in (path, ""):
        yield (path := parent)


def names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def read_bytes(path: str, limit: int = limits.TEXT_BYTES) -> bytes | None:
    """None if there is no such file. A FIFO or device is never waited for."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except (FileNotFoundError, NotADirectoryError):
        return None
    try:
        mode = os.fstat(descriptor).st_mode
        if stat.S_ISDIR(mode):
            return None
        if not stat.S_ISREG(mode):
            raise limits.CannotJudge(f"{path} is not a regular file")
        return read_all(descriptor, limit, f"bytes in {path}")
    finally:
        os.close(descriptor)


def read_text(path: str, limit: int = limits.TEXT_BYTES) -> str:
    """Empty if there is no such file."""
    return (read_bytes(path, limit) or b"").decode("utf-8", "replace").removeprefix("\ufeff")


def checkout_of(path: str) -> str | None:
    """The top of the git checkout that holds `path`."""
    return next((top for top in upwards(path) if os.path.lexists(top + "/.git")), None)


def git_folder(checkout: str) -> str:
    dot_git = checkout + "/.git"
    pointer = read_text(dot_git).removeprefix("gitdir:").strip()
    return os.path.realpath(os.path.join(checkout, pointer) if pointer else dot_git)


def shared_git_folder(checkout: str) -> str:
    """The folder that all worktrees of one repository have in common."""
    own = git_folder(checkout)
    return os.path.realpath(os.path.join(own, read_text(own + "/commondir").strip()))


def current_branch(checkout: str) -> str:
    """Empty if HEAD is detached."""
    return read_text(git_folder(checkout) + "/HEAD").strip().partition("refs/heads/")[2]
