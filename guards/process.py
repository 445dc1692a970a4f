"""Runs shfmt and git, the only programs that a guard ever starts."""

from __future__ import annotations

import _thread
import os
import sys

from . import limits
from .limits import CannotJudge

_FITS_IN_A_PIPE = 4096
_TOO_SMALL_TO_MATTER = 1024
_SIGKILL = 9


def cap_memory(pid: int, size: int = limits.MEMORY_BYTES) -> None:
    """Of this process if `pid` is 0. Only Linux enforces it; elsewhere there is the deadline."""
    if sys.platform == "linux":
        import resource

        try:
            _, hard = resource.prlimit(pid, resource.RLIMIT_DATA)
            resource.prlimit(pid, resource.RLIMIT_DATA, (size, hard))
        except (OSError, ValueError):
            pass  # Already gone, or already capped lower.


class Child:
    """Starts at once, so that the caller can do other work before `finish`."""

    def __init__(
        self, argv: list[str], env: dict[str, str], data: bytes = b"", *, errors: bool = False
    ) -> None:
        self.name = os.path.basename(argv[0])
        child_in, feed = os.pipe()
        self.output, child_out = os.pipe()
        actions: list[tuple[object, ...]] = [
            (os.POSIX_SPAWN_DUP2, child_in, 0),
            (os.POSIX_SPAWN_DUP2, child_out, 1),
            (os.POSIX_SPAWN_DUP2, child_out, 2)
            if errors
            else (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        try:
            self.pid = os.posix_spawn(argv[0], argv, env, file_actions=actions, setpgroup=0)
        except OSError as error:
            os.close(feed)
            os.close(self.output)
            cause = f"{self.name} could not be started ({error.strerror})"
            raise CannotJudge(cause, "core.error") from None
        finally:
            os.close(child_in)
            os.close(child_out)
        if len(data) > _TOO_SMALL_TO_MATTER:
            # shfmt builds its whole indented answer first: gigabytes for deeply nested input.
            cap_memory(self.pid)
        if len(data) <= _FITS_IN_A_PIPE:
            _feed(feed, data)
        else:
            _thread.start_new_thread(_feed, (feed, data))

    def finish(self) -> tuple[int, bytes]:
        """The exit code and the output."""
        try:
            output = read_all(self.output, limits.OUTPUT_BYTES, f"bytes from {self.name}")
            code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        except BaseException:
            os.killpg(self.pid, _SIGKILL)
            os.waitpid(self.pid, 0)
            raise
        finally:
            os.close(self.output)
        if code < 0:
            raise CannotJudge(f"{self.name} was killed by signal {-code}", "core.error")
        return code, output


def _feed(descriptor: int, data: bytes) -> None:
    try:
        with open(descriptor, "wb") as pipe:
            pipe.write(data)
    except BrokenPipeError:
        pass  # The exit code tells why.


def read_all(descriptor: int, limit: int, what: str) -> bytes:
    chunks, size = [], 0
    while chunk := os.read(descriptor, 1 << 16):
        chunks.append(chunk)
        size += len(chunk)
        limits.enforce(size, limit, what)
    return b"".join(chunks)
