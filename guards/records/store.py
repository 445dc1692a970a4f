"""Files in the state folder. Failing to use one never changes a verdict, so nothing raises."""

from __future__ import annotations

import os

from .. import places
from ..limits import CannotJudge
from ..paths import read_bytes
from ..startup import digest

_MOST_BYTES = 2 << 20


def path_of(name: str) -> str:
    return f"{places.state_folder()}/{name}"


def make_folder(name: str) -> str:
    os.makedirs(places.state_folder(), 0o700, exist_ok=True)
    os.makedirs(path_of(name), 0o700, exist_ok=True)
    return path_of(name)


def _open(name: str, flags: int) -> int:
    make_folder(os.path.dirname(name))
    return os.open(path_of(name), os.O_WRONLY | os.O_CREAT | os.O_NONBLOCK | flags, 0o600)


def read(name: str) -> bytes:
    try:
        return read_bytes(path_of(name), 4 * _MOST_BYTES) or b""
    except (OSError, CannotJudge):
        return b""


def replace(name: str, data: bytes) -> None:
    draft = f"{name}.{os.getpid()}"
    try:
        with open(_open(draft, os.O_TRUNC), "wb") as file:
            file.write(data)
        os.replace(path_of(draft), path_of(name))
    except OSError:
        remove(draft)


def remove(name: str) -> None:
    try:
        os.unlink(path_of(name))
    except OSError:
        pass


def append(name: str, line: str) -> None:
    """One whole line, however many hooks write at once. A full file becomes `NAME.1`."""
    try:
        # A leading newline keeps this line apart from one that a full disk cut short.
        with open(_open(name, os.O_APPEND), "wb", buffering=0) as file:
            file.write(b"\n" + line.encode("utf-8", "replace"))
            if file.tell() > _MOST_BYTES:
                _rotate(file.fileno(), path_of(name))
    except OSError:
        pass


def _rotate(descriptor: int, path: str) -> None:
    import fcntl

    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    if os.path.samestat(os.fstat(descriptor), os.stat(path)):  # Else another hook has done it.
        os.replace(path, path + ".1")


def lines(name: str) -> list[str]:
    text = (read(name + ".1") + read(name)).decode("utf-8", "replace")
    return [line for line in text.split("\n") if line]


def touch(name: str) -> None:
    try:
        os.utime(path_of(name))
    except OSError:
        replace(name, b"")


def last_call_name(policy_path: str | None) -> str:
    """The file whose time says when a client last called the hook under this policy."""
    return "last-call/" + digest(os.fsencode(policy_path or ""))
