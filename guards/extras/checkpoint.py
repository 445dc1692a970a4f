"""checkpoint: when the agent stops, uncommitted work is saved to a private ref."""

from __future__ import annotations

import os
import tempfile
import time

from ..checks.secrets.files import is_secret_path
from ..policy import Policy
from ..protocol import Request
from ..repository import Repository
from ..scene import Scene
from ..shell.reader import new_reading

REFS = "refs/hookwright/checkpoints/"
KEPT = 20
_LARGEST_FILE = 20 << 20


def run(request: Request, project: str, policy: Policy) -> None:
    found = Repository.holding(request.cwd)
    if found is None:
        return
    repository = Repository(found.top)
    scene = Scene(request, new_reading(), policy, project)
    changed = [
        path
        for path in repository.changes([], untracked=True)
        if not is_secret_path(scene, path) and not _is_unfit(path)
    ]
    if not changed:
        return
    head = repository.commit("HEAD")
    tree = _snapshot(repository, head, changed)
    refs = repository.output(
        "for-each-ref", "--sort=-refname", "--format=%(refname) %(tree)", REFS
    ).splitlines()
    if refs and refs[0].endswith(tree):
        return
    repository.settings |= {"user.name": "Hookwright", "user.email": "hookwright@localhost"}
    parents = ["-p", head] if head else []
    commit = repository.text(
        "commit-tree", "--no-gpg-sign", *parents, "-m", "Checkpoint of uncommitted work", tree
    )
    stamp = (
        time.strftime("%Y%m%d-%H%M%S", time.gmtime(now := time.time()))
        + f"-{int(now % 1 * 1000):03}"
    )
    updates = [
        f"update {REFS}{stamp} {commit}\n",
        *(f"delete {ref.split()[0]}\n" for ref in refs[KEPT - 1 :]),
    ]
    repository.output("update-ref", "--stdin", data="".join(updates).encode())


def _is_unfit(path: str) -> bool:
    """A checkout of its own, or too large."""
    return (
        not os.path.islink(path)
        and os.path.exists(path)
        and (os.path.isdir(path) or os.path.getsize(path) > _LARGEST_FILE)
    )


def _snapshot(repository: Repository, head: str, changed: list[str]) -> str:
    """The tree of HEAD with these files as they are now, built in an index of its own."""
    repository.settings["core.splitIndex"] = "false"
    with tempfile.TemporaryDirectory(prefix="hookwright-") as folder:
        repository.environment["GIT_INDEX_FILE"] = folder + "/index"
        repository.output("read-tree", head or "--empty")
        names = b"".join(
            os.fsencode(os.path.relpath(path, repository.top)) + b"\0" for path in changed
        )
        repository.output(
            "update-index", "--add", "--remove", "--replace", "-z", "--stdin", data=names
        )
        tree = repository.text("write-tree")
    del repository.environment["GIT_INDEX_FILE"]
    return tree
