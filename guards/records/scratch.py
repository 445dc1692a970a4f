"""The agent's own files below the temp folders."""

from __future__ import annotations

import os
import time

from ..paths import names_in, upwards, within
from ..shell.calls import DELETE, READ, SEARCH, WRITE
from ..shell.unknown import is_known, is_open, listing_in
from ..startup import digest
from . import store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..scene import Scene
    from ..shell.calls import Access, Call

_KEEP_SECONDS = 30 * 86400
_LOOKERS = frozenset("ls stat du df wc file test [ echo printf cd find lsof sleep kill".split())
_DELIMITERS = dict.fromkeys(map(ord, "=:,;'\"()<>|&`"), " ")


def _temp_folders() -> set[str]:
    return {folder.rstrip("/") for folder in ("/tmp", os.environ.get("TMPDIR", "")) if folder[1:]}


def temp_root(scene: Scene, path: str) -> str | None:
    """The temp folder that the path lies below. A home folder that is kept there is not scratch."""
    roots = {"/private/tmp", *(scene.disk.locate("/", folder + "/") for folder in _temp_folders())}
    root = max((root for root in roots if within(path, root)), key=len, default=path)
    in_home = within(path, scene.home) and within(scene.home, root)
    return None if root == path or in_home else root


def _ledger(scene: Scene) -> str:
    return "sessions/" + digest(scene.request.session.encode())


def _named_paths(scene: Scene, call: Call) -> list[str]:
    """Also those inside options, variables and inline code, if they mention a temp folder."""
    if any(access.kind == DELETE for access in call.files):
        return []
    folders = _temp_folders()
    texts = [*call.args, call.stdin, *(v for v in call.state.values.values() if isinstance(v, str))]
    mentions = [text[:100_000] for text in texts if any(folder in text for folder in folders)]
    words = [word for text in mentions for word in (text, *text.translate(_DELIMITERS).split())]
    absolute = [word for word in words if word.startswith("/") and len(word) < 1024]
    return [access.path for access in call.files] + [scene.disk.locate("/", w) for w in absolute]


def _new_entries(scene: Scene, calls: list[Call]) -> Iterator[str]:
    """For each temp path that these calls name, its topmost part that does not exist."""
    for path in {path for call in calls for path in _named_paths(scene, call)}:
        if temp_root(scene, path):
            yield from [entry for entry in upwards(path) if not os.path.lexists(entry)][-1:]


def remember(scene: Scene) -> None:
    """After a call that was not refused: note what it may create, and what it moves there."""
    if not scene.request.session:
        return
    moves = [f"{to}\t{source}" for to, source in scene.disk.moved.items() if temp_root(scene, to)]
    found = {*_new_entries(scene, scene.calls), *moves}
    if lines := [line for line in found if is_known(line) and "\n" not in line]:
        is_new_session = not os.path.exists(store.path_of(_ledger(scene)))
        store.append(_ledger(scene), "\n".join(lines))
        if is_new_session:
            _forget_old_sessions()


def _forget_old_sessions() -> None:
    for name in names_in(store.path_of("sessions")):
        if time.time() - os.stat(store.path_of(f"sessions/{name}")).st_mtime > _KEEP_SECONDS:
            store.remove(f"sessions/{name}")


def moved_here(scene: Scene, path: str) -> list[str]:
    """Where the things came from that were moved to this path, or below or above it."""
    moves = dict(scene.disk.moved)
    if temp_root(scene, path):
        moves.update(
            line.partition("\t")[::2] for line in store.lines(_ledger(scene)) if "\t" in line
        )
    return [
        source + path[len(to) :] if within(path, to) else source
        for to, source in moves.items()
        if within(to, path) or within(path, to)
    ]


def _only_looks(call: Call) -> bool:
    reads = bool(call.files) and all(access.kind in (READ, SEARCH) for access in call.files)
    return reads or call.program in _LOOKERS


def is_own(scene: Scene, call: Call, access: Access, path: str) -> bool:
    root = temp_root(scene, path)
    if root is None:
        return False
    top, _, below = path[len(root) + 1 :].partition("/")
    if top.startswith("claude-") and top[7:].isdigit() and below:
        return True
    if not top.strip("*.") or (not is_known(top) and len(top) == 1):
        return False  # Everything there, or a name that could be anyone's.
    listing = listing_in(path)
    is_missing = not is_open(path) and not os.path.lexists(listing.root if listing else path)
    if is_missing and (access.force or listing):
        return True
    earlier = [each for each in scene.before(call) if not _only_looks(each)]
    overwritten = [
        file.target
        for c in earlier
        if c.program != ">>"
        for file in c.files
        if file.kind == WRITE and not file.recursive
    ]
    own = {*store.lines(_ledger(scene)), *_new_entries(scene, earlier), *overwritten}
    return not own.isdisjoint(upwards(path))
