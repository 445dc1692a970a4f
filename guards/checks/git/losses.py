"""The git commands that discard, each asked what there is to lose."""

from __future__ import annotations

import os

from ...paths import upwards, within
from ...repository import Repository
from ...scene import Finding
from ...shell.unknown import is_known, is_open, producers
from ...startup import load
from .situation import UNTRACKED, Situation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ...scene import Scene
    from ...shell.calls import Call
    from ...shell.gitline import GitLine
    from ...shell.options import Arguments

    Losses = Iterator[tuple[str, str]]  # each a rule and a sentence


def check(scene: Scene, call: Call, line: GitLine, arguments: Arguments) -> Iterator[Finding]:
    discards, losses = _VERBS[line.verb]
    if not discards(arguments) and line.settings.get("clean.requireforce") != "false":
        return
    if is_open(line.folder):
        if (
            line.verb != "checkout"
            or arguments.has("--force")
            or arguments.separator is not None
            or "." in line.args
        ):
            detail = f"`git {line.verb}` would run in {line.folder}, which cannot be known."
            yield Finding("git.unknown-target", detail, call, certain=False)
    elif situation := Situation.at(scene, call, line.folder):
        for rule, detail in losses(scene, situation, arguments):
            yield Finding(rule, detail, call, certain=is_known("".join(line.args)))


def _some(paths: list[str]) -> str:
    return paths[0] + (f" and {len(paths) - 1} more" if paths[1:] else "")


def _discarded(situation: Situation, pathspecs: list[str], *, staged_too: bool) -> Losses:
    rows = situation.changes(pathspecs)
    letters = {path: status if staged_too else status[1] for path, status in rows.items()}
    # Bringing back a deleted file, or taking one side of a conflict, loses nothing.
    lost = [
        path
        for path in rows
        if letters[path].strip(" D")
        and not (pathspecs and ("U" in rows[path] or rows[path] == "AA"))
    ]
    if lost:
        yield "git.discard", f"Uncommitted changes to {_some(lost)} would be lost."


def _reset(scene: Scene, situation: Situation, arguments: Arguments) -> Losses:
    yield from _discarded(situation, [], staged_too=True)
    if arguments.first not in ("", "HEAD", "@"):
        yield from load("checks.git.commits").left_by_reset(situation, arguments.first)


def _checkout(scene: Scene, situation: Situation, arguments: Arguments) -> Losses:
    operands, count = arguments.operands, arguments.separator
    if count is None:
        first = arguments.first
        count = int(
            bool(first)
            and (first == "-" or not is_known(first) or bool(situation.repository.commit(first)))
        )
    paths = operands[count:] or ["."] * arguments.has("--pathspec-from-file")
    if paths:
        yield from _discarded(situation, paths, staged_too=count > 0)
    if arguments.has("--force") and (
        not paths
        or (not count and not os.path.lexists(f"{situation.repository.folder}/{paths[0]}"))
    ):
        yield from _discarded(situation, [], staged_too=True)


def _restore(scene: Scene, situation: Situation, arguments: Arguments) -> Losses:
    return _discarded(
        situation, arguments.operands or ["."], staged_too=arguments.has("--staged", "--source")
    )


def _switch(scene: Scene, situation: Situation, arguments: Arguments) -> Losses:
    return _discarded(situation, [], staged_too=True)


def _clean(scene: Scene, situation: Situation, arguments: Arguments) -> Losses:
    repository = situation.repository
    pathspecs = arguments.operands if is_known("".join(arguments.operands)) else []
    options = [option for option in ("-d", "-x", "-X") if arguments.has(option)]
    options += ["-f"] * len(arguments.all("--force")) + [
        f"--exclude={p}" for p in arguments.all("--exclude")
    ]
    report = repository.output("clean", "--dry-run", *options, "--", *pathspecs).splitlines()
    names = [row.removeprefix("Would remove ") for row in report if row.startswith("Would remove ")]
    unquoted = [
        load("shell.printing").c_escapes(name[1:-1]) if name[0] == '"' else name for name in names
    ]
    doomed = {os.path.normpath(os.path.join(repository.folder, name)) for name in unquoted}
    if not doomed:
        return
    untracked = [
        path
        for path, status in situation.changes(pathspecs, untracked=True).items()
        if status == UNTRACKED
    ]
    if lost := [path for path in untracked if not doomed.isdisjoint(upwards(path))]:
        yield "git.clean", f"The untracked file {_some(lost)} would be deleted."
    if arguments.has("-x", "-X"):
        yield from _ignored_losses(scene, sorted(doomed))


def _ignored_losses(scene: Scene, doomed: list[str]) -> Losses:
    files = load("checks.secrets.files")
    for path in doomed:
        secrets = [path] if files.is_secret_path(scene, path) else files.secrets_below(scene, path)
        if secrets and not os.path.islink(secrets[0]):
            yield "git.clean", f"The ignored secret file {secrets[0]} would be deleted."
    for guarded in sorted(load("checks.tamper").guarded_paths(scene)):
        if os.path.lexists(guarded) and any(within(guarded, path) for path in doomed):
            yield "tamper.settings", f"{guarded} would be deleted."


def _worktree(scene: Scene, situation: Situation, arguments: Arguments) -> Losses:
    repository = situation.repository
    rows = repository.output("worktree", "list", "--porcelain").splitlines()
    worktrees = [row.removeprefix("worktree ") for row in rows if row.startswith("worktree ")][1:]
    for word in arguments.operands[1:]:
        named = scene.disk.locate(repository.folder, word + "/")
        for path in worktrees:
            if os.path.isdir(path) and (
                path == named or path.endswith("/" + word) or not is_known(word)
            ):
                changes = Repository(path).changes([], untracked=True)
                if lost := [file for file, status in changes.items() if "D" not in status]:
                    yield "git.worktree", f"Uncommitted work in {_some(lost)} would be lost."


def _stash(scene: Scene, situation: Situation, arguments: Arguments) -> Losses:
    entry = "".join(filter(is_known, arguments.operands[1:2]))
    entry = f"stash@{{{entry}}}" if entry.isdecimal() else entry
    just_made = any(a.first in ("", "push", "save") for a in situation.did("stash"))
    if situation.repository.commit(entry or "refs/stash") or (
        just_made and situation.repository.changes([])
    ):
        lost = "Every stash" if arguments.first == "clear" else entry or "The newest stash"
        yield "git.stash", f"{lost} would be lost."


def _branch(scene: Scene, situation: Situation, arguments: Arguments) -> Losses:
    names = arguments.operands
    if not is_known("".join(names)):
        if any("--merged" in maker.args for maker in producers("".join(names))):
            return
        every = situation.repository.output(
            "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"
        )
        names = [name for name in every.split() if name != situation.branch()][:50]
    yield from load("checks.git.commits").left_by_deletion(situation, names)


# verb: whether these arguments can discard anything, and what they would
_VERBS: dict[
    str, tuple[Callable[[Arguments], bool], Callable[[Scene, Situation, Arguments], Losses]]
] = {
    "reset": (lambda a: a.has("--hard"), _reset),
    "checkout": (
        lambda a: not a.has("--patch") and (a.has("--force") or not a.has("-b", "-B", "--orphan")),
        _checkout,
    ),
    "restore": (
        lambda a: not a.has("--patch") and (a.has("--worktree") or not a.has("--staged")),
        _restore,
    ),
    "switch": (lambda a: a.has("--force"), _switch),
    "clean": (lambda a: a.has("--force") and not a.has("--interactive"), _clean),
    "worktree": (lambda a: a.first == "remove" and a.has("--force"), _worktree),
    "stash": (lambda a: a.first in ("drop", "clear"), _stash),
    "branch": (
        lambda a: (
            (a.has("-D") or (a.has("--delete") and a.has("--force"))) and not a.has("--remotes")
        ),
        _branch,
    ),
}
