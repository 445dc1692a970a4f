"""Restoring from a manifest that has gained a dependency which nobody has approved."""

from __future__ import annotations

import os

from ...paths import read_text, within
from ...repository import Repository
from ...shell.calls import EDIT
from ...shell.unknown import is_known, is_open, producers
from ...startup import load
from .manifests import is_requirements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...shell.calls import Call
    from .manifests import Project


def with_includes(project: Project, paths: list[str]) -> list[str]:
    """Requirements files, and those that they pull in with `-r`."""
    paths = list(paths)
    for path in paths:
        for words in map(str.split, _current(project, path).splitlines()):
            if len(words) > 1 and words[0] in ("-r", "--requirement"):
                included = os.path.normpath(os.path.join(os.path.dirname(path), words[1]))
                paths += [included] * (included not in paths)
    return paths


def _current(project: Project, path: str) -> str:
    written = project.disk.written.get(path)
    return read_text(path) if written is None else str(load("shell.scripts").code_of(written))


def added(project: Project, call: Call, paths: list[str]) -> dict[str, str]:
    """Each dependency that is in neither the last commit nor a lock file, with its manifest."""
    if not paths:
        return {}
    repository = Repository.holding(project.folders[0])
    tracked = [
        path for path in paths if repository and within(path, repository.top) and is_known(path)
    ]
    before = repository.committed(tracked) if repository and tracked else {}
    if not before and not (repository and repository.commit("HEAD")):
        before = {
            path: read_text(path) for path in paths if not path.startswith("/dev/")
        }  # Nothing to compare with but the disk.
    found: dict[str, str] = {}
    for path in paths:
        text = _current(project, path)
        if _blindly_edited(project, call, path, text):
            found["whatever this command puts there"] = path
        elif text != before.get(path, ""):
            found |= dict.fromkeys(
                project.names(path, text) - project.names(path, before.get(path, "")), path
            )
    if not found:
        return found
    others = [path for path in project.manifests() if repository and within(path, repository.top)]
    for path, text in (repository.committed(others) if repository and others else {}).items():
        found = {
            name: where for name, where in found.items() if name not in project.names(path, text)
        }
    locked = project.locked(set(found))
    return {name: path for name, path in found.items() if name not in locked}


def _blindly_edited(project: Project, call: Call, path: str, text: str) -> bool:
    """Changed earlier in the command, in a way that cannot be worked out and may add something."""
    editors = [
        c
        for c in project.scene.before(call)
        if any(a.kind == EDIT and a.target == path for a in c.files)
    ]
    editors += producers(text) if is_open(text) else ()
    if any(editor.program in ("curl", "wget") for editor in editors):
        return True
    words = " ".join(word for editor in editors if editor.program != "git" for word in editor.args)
    if is_requirements(path):
        return any(
            editor.program == "sed"
            and "-i" in editor.args
            and "/d" not in words
            and "==" not in words
            for editor in editors
        )
    return "ependencies" in words and "del" not in words
