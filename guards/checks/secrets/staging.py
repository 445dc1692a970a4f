"""`git add`, where it would stage a secret file."""

from __future__ import annotations

import os

from ...paths import within
from ...repository import Repository
from ...scene import Finding
from ...shell.gitline import GitLine
from ...shell.options import Arguments
from ...shell.unknown import is_known
from ...startup import load
from ..git.options import OPTIONS
from .files import is_secret_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...scene import Scene
    from ...shell.calls import Call


def check(scene: Scene, call: Call) -> Iterator[Finding]:
    line = GitLine(call)
    arguments = Arguments(line.args, OPTIONS["add"])
    if line.verb not in ("add", "stage") or arguments.has("--dry-run", "--help"):
        return
    for path in _staged(scene, line, arguments):
        if is_secret_path(scene, path) and not os.path.islink(path):
            yield Finding("secrets.git-add", f"The secret file {path} would be staged.", call)
            return


def _staged(scene: Scene, line: GitLine, arguments: Arguments) -> Iterator[str]:
    named = {word: scene.disk.locate(line.folder, word) for word in arguments.operands if word}
    yield from (path for word, path in named.items() if word[0] != ":" and "*" not in word)
    broad = [
        word for word, path in named.items() if os.path.isdir(path) or word[0] == ":" or "*" in word
    ]
    everything = not named and arguments.has("--all", "--update")
    repository = (
        Repository.holding(line.folder)
        if is_known(line.folder) and os.path.isdir(line.folder)
        else None
    )
    if not repository or not (broad or everything):
        return
    forced, untracked = arguments.has("--force"), not arguments.has("--update")
    changes = repository.changes(
        [w for w in broad if is_known(w)], untracked=untracked, ignored=forced and untracked
    )
    folders = [repository.top] if everything else list(named.values())
    new = [
        p
        for p in scene.disk.written
        if is_secret_path(scene, p) and any(within(p, f) for f in folders)
    ]
    for path in [*changes, *(path for path in new if forced or not repository.ignores(path))]:
        if (
            "D" not in changes.get(path, "")
            and is_secret_path(scene, path)
            and (forced or not _newly_ignored(scene, path))
        ):
            yield path


def _newly_ignored(scene: Scene, path: str) -> bool:
    """By a line that the same command adds to a `.gitignore`."""
    for ignore_file, text in scene.disk.written.items():
        folder, name = os.path.split(ignore_file)
        if name == ".gitignore" and within(path, folder):
            patterns = load("shell.scripts").code_of(text).split()
            if any(
                load("shell.search_scope").glob_hits(p, os.path.relpath(path, folder))
                for p in patterns
            ):
                return True
    return False
