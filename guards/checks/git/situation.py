"""A repository as it would be when a call is reached, after the git calls before it."""

from __future__ import annotations

import os

from ...paths import checkout_of, current_branch, within
from ...repository import Repository
from ...shell.gitline import GitLine
from ...shell.options import Arguments
from ...shell.unknown import is_known
from .options import OPTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...scene import Scene
    from ...shell.calls import Call

UNTRACKED = "??"


class Situation:
    def __init__(self, scene: Scene, call: Call, folder: str) -> None:
        self.repository = Repository(folder)
        lines = (GitLine(earlier) for earlier in scene.before(call) if earlier.program == "git")
        self.earlier = [
            (line, Arguments(line.args, OPTIONS.get(line.verb, "")))
            for line in lines
            if checkout_of(line.folder) == self.repository.top and "--dry-run" not in line.args
        ]

    @classmethod
    def at(cls, scene: Scene, call: Call, folder: str) -> Situation | None:
        """None where there is no repository yet, and so nothing to lose."""
        exists = is_known(folder) and os.path.isdir(folder) and checkout_of(folder)
        return cls(scene, call, folder) if exists else None

    def did(self, *verbs: str) -> list[Arguments]:
        return [arguments for line, arguments in self.earlier if line.verb in verbs]

    def branch(self) -> str:
        """The branch that would be checked out; empty if HEAD is detached."""
        for arguments in reversed(self.did("checkout", "switch")):
            if created := arguments.get("-b", "-B", "--create", "--force-create"):
                return created
            name = arguments.first
            if (
                len(arguments.operands) == 1
                and arguments.separator is None
                and not os.path.lexists(f"{self.repository.folder}/{name}")
            ):
                return name
        return current_branch(self.repository.top)

    def changes(self, pathspecs: list[str], *, untracked: bool = False) -> dict[str, str]:
        """Each path with its status letters, less what earlier calls commit or stash."""
        pathspecs = pathspecs if is_known("".join(pathspecs)) else []
        rows = self.repository.changes(pathspecs, untracked=untracked or bool(self.did("add")))
        stashed: dict[str, str] = {}
        for line, arguments in self.earlier:
            if line.verb == "stash" and arguments.first in ("pop", "apply"):
                rows, stashed = rows | stashed, {}
            elif line.verb in _EFFECTS:
                before, rows = rows, _EFFECTS[line.verb](line, arguments, rows)
                if line.verb == "stash":
                    stashed |= {path: before[path] for path in before.keys() - rows.keys()}
        return {path: status for path, status in rows.items() if untracked or status != UNTRACKED}


def _named(line: GitLine, words: list[str], path: str) -> bool:
    return not words or any(
        within(path, os.path.normpath(os.path.join(line.folder, w))) for w in words
    )


def _add(line: GitLine, arguments: Arguments, rows: dict[str, str]) -> dict[str, str]:
    def staged(path: str, status: str) -> bool:
        return _named(line, arguments.operands, path) and not (
            status == UNTRACKED and arguments.has("--update")
        )

    return {
        path: "M " if staged(path, status) and "D" not in status else status
        for path, status in rows.items()
    }


def _commit(line: GitLine, arguments: Arguments, rows: dict[str, str]) -> dict[str, str]:
    def saved(path: str, status: str) -> bool:
        if arguments.has("--all") or arguments.operands:
            return status != UNTRACKED and _named(line, arguments.operands, path)
        return status[1] == " "

    return {path: status for path, status in rows.items() if not saved(path, status)}


def _stash(line: GitLine, arguments: Arguments, rows: dict[str, str]) -> dict[str, str]:
    verb = arguments.first if arguments.separator != 0 else ""
    if verb not in ("", "push", "save") or arguments.has("--patch", "--staged"):
        return rows
    words = [] if verb == "save" else arguments.operands[bool(verb) :]
    takes_untracked = arguments.has("--include-untracked", "--all")
    return {
        path: status
        for path, status in rows.items()
        if not _named(line, words, path) or (status == UNTRACKED and not takes_untracked)
    }


def _unstage(line: GitLine, arguments: Arguments, rows: dict[str, str]) -> dict[str, str]:
    if arguments.has("--soft") or (line.verb == "restore" and not arguments.has("--staged")):
        return rows
    return {
        path: {"M ": " M", "A ": UNTRACKED}.get(status, status) for path, status in rows.items()
    }


_EFFECTS = {"add": _add, "commit": _commit, "stash": _stash, "reset": _unstage, "restore": _unstage}
