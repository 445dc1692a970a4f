"""Secret files that are copied, changed or deleted, and credentials written to other files."""

from __future__ import annotations

import os

from ... import credentials
from ...paths import within
from ...scene import Finding
from ...sensitive import is_example, is_key_folder
from ...shell.calls import COPY, DELETE, EDIT, MOVE, READ, SEND, WRITE
from ...shell.options import Arguments
from ...shell.unknown import is_known, producers
from ...startup import load
from .files import is_secret, is_secret_path, secrets_below, secrets_listed
from .flow import leaks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...scene import Scene
    from ...shell.calls import Access, Call

_EFFECTS = {
    COPY: ("secrets.copy", "copied"),
    SEND: ("secrets.copy", "archived or uploaded"),
    WRITE: ("secrets.write", "written"),
    EDIT: ("secrets.write", "changed"),
    MOVE: ("secrets.write", "moved"),
    DELETE: ("secrets.write", "deleted"),
}


def check(scene: Scene) -> Iterator[Finding]:
    for call, access in scene.accesses(*_EFFECTS):
        rule, effect = _EFFECTS[access.kind]
        if path := _secret_reached(scene, call, access):
            if not (access.kind == WRITE and _starts_from_example(call, access)):
                yield Finding(rule, f"The secret file {path} would be {effect}.", call)
        elif access.kind in (WRITE, EDIT):
            yield from _written(scene, call, access)
        elif access.kind == DELETE and access.recursive:
            yield from _deleted_with_folder(scene, call, access)


def _secret_reached(scene: Scene, call: Call, access: Access) -> str | None:
    if not is_known(access.path) and (listed := secrets_listed(scene, access)):
        return listed[0]
    if access.kind in (DELETE, MOVE) or call.program == "ln":
        link_only = os.path.islink(access.path) or (
            call.program == "ln" and not os.path.lexists(access.path)
        )
        made_here = scene.disk.made(access.path) and not os.path.lexists(access.path)
        named = None if link_only or made_here else is_secret(scene, access)
    else:
        named = is_secret(scene, access)
    if named or not access.recursive or access.kind in (WRITE, EDIT, DELETE):
        return named
    if is_key_folder(access.target):
        return access.target
    if access.kind == SEND:  # A local copy keeps its name, and stays guarded.
        return next(
            (p for p in secrets_below(scene, access.target) if not _excluded(call, access, p)), None
        )
    return None


def _excluded(call: Call, access: Access, path: str) -> bool:
    patterns = Arguments(call.args, "--exclude=").all("--exclude")
    if call.program == "zip" and "-x" in call.args:
        patterns += call.args[call.args.index("-x") + 1 :]
    relative = os.path.normpath(os.path.join(access.word, os.path.relpath(path, access.target)))
    if "--exclude-vcs-ignores" in call.args or any(".gitignore" in word for word in call.args):
        repository = load("repository").Repository.holding(path)
        if repository and repository.ignores(path):
            return True
    return any(load("shell.search_scope").glob_hits(pattern, relative) for pattern in patterns)


def _starts_from_example(call: Call, access: Access) -> bool:
    sources = [
        file.target
        for maker in producers(access.content)
        for file in maker.files
        if file.kind == READ
    ]
    return bool(sources) and all(map(is_example, sources)) and not os.path.lexists(access.target)


def _written(scene: Scene, call: Call, access: Access) -> Iterator[Finding]:
    text = access.content
    if not is_known(text) and scene.reading.tree is not None:
        if call.program not in ("cp", "mv", "install", "rsync"):  # Their source has been judged.
            for leak in leaks(scene, text):
                if leak.is_file and not is_secret_path(scene, access.target):
                    yield Finding(
                        "secrets.copy", f"{leak.what} would be copied to {access.target}.", call
                    )
        text += "".join(maker.incoming() for maker in producers(text))
    if kind := credentials.find(text):
        yield Finding(
            "secrets.literal", f"What looks like {kind} would be written to {access.target}.", call
        )


def _deleted_with_folder(scene: Scene, call: Call, access: Access) -> Iterator[Finding]:
    if not within(access.path, scene.project) or os.path.islink(access.path):
        return
    for path in secrets_below(scene, access.path):
        repository = load("repository").Repository.holding(path)
        # In an ignored folder it is build output; a tracked one can be restored.
        if not repository or (
            not repository.ignores(os.path.dirname(path)) and not repository.committed([path])
        ):
            yield Finding(
                "secrets.folder", f"The secret file {path} would be deleted with its folder.", call
            )
            return
