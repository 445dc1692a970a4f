"""A git command line: its folder, its settings, its verb, and the files that it names."""

from __future__ import annotations

import os

from ..paths import checkout_of, current_branch
from .calls import EDIT, MOVE, READ, WRITE
from .options import Arguments
from .unknown import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .calls import Call

GLOBAL_OPTIONS = "-C= -c= --git-dir= --work-tree= --namespace= --config-env= --exec-path?"
_SHOWS_CONTENT = "-S= -G= -L= -n= -e= --grep= --author= --format? --pretty? -U?"
_SUMMARIES = (
    "--stat",
    "--name-only",
    "--name-status",
    "--numstat",
    "--shortstat",
    "--quiet",
    "-s",
    "-t",
    "-l",
    "-c",
    "-q",
)
_NAME_THE_BRANCH = (
    "branch --show-current",
    "rev-parse --abbrev-ref HEAD",
    "symbolic-ref --short HEAD",
)


class GitLine:
    def __init__(self, call: Call) -> None:
        self.globals = Arguments(call.args, GLOBAL_OPTIONS, in_order=True)
        self.verb, *self.args = self.globals.operands or [""]
        self.folder = call.disk.locate(call.cwd, ".")
        tree = self.globals.get("--work-tree") or call.state.text("GIT_WORK_TREE")
        git_dir = self.globals.get("--git-dir") or call.state.text("GIT_DIR")
        for word in [*self.globals.all("-C"), tree or git_dir.rstrip("/").removesuffix(".git")]:
            self.folder = call.disk.locate(self.folder, word + "/") if word else self.folder
        settings = [
            setting.partition("=")[::2] for setting in self.globals.all("-c", "--config-env")
        ]
        numbered = (name for name in call.state.values if name.startswith("GIT_CONFIG_KEY_"))
        settings += [
            (call.state.text(name), call.state.text(name.replace("KEY", "VALUE")))
            for name in numbered
        ]
        self.settings = {key.lower(): value for key, value in settings}


def note_files(call: Call) -> None:
    line = GitLine(call)
    if line.verb in _HANDLERS and not call.wants_help():
        _HANDLERS[line.verb](call, line)


def _facts(call: Call, line: GitLine) -> None:
    checkout = checkout_of(line.folder) if is_known(line.folder) else None
    if checkout and line.args == ["--show-toplevel"]:
        call.known_output = checkout + "\n"
    elif checkout and line.args in (["--git-dir"], ["--absolute-git-dir"], ["--git-common-dir"]):
        call.known_output = checkout + "/.git\n"
    elif checkout and " ".join([line.verb, *line.args]) in _NAME_THE_BRANCH:
        call.known_output = current_branch(checkout) + "\n"


def _makes_folder(call: Call, line: GitLine) -> None:
    operands = Arguments(line.args, "-b|--branch= -B= --depth= -o|--origin= -c= --filter=").operands
    if line.verb == "clone" and len(operands) == 1:
        folders = [os.path.basename(operands[0].rstrip("/")).removesuffix(".git")]
    elif line.verb == "worktree":
        folders = operands[1:2] if operands[:1] == ["add"] else []
    else:
        folders = operands[-1:]
    for word in folders:
        call.disk.add_folder(call.disk.locate(line.folder, word))


def _remove(call: Call, line: GitLine) -> None:
    # What git removes can be restored, so this is a change to the file and not a deletion.
    arguments = Arguments(line.args, "~ --cached -n|--dry-run -r|--recursive")
    if not arguments.has("--cached", "--dry-run"):
        for word in arguments.operands:
            call.touch(EDIT, word, recursive=arguments.has("--recursive"), cwd=line.folder)


def _move(call: Call, line: GitLine) -> None:
    arguments = Arguments(line.args, "-n|--dry-run")
    if len(arguments.operands) > 1 and not arguments.has("--dry-run"):
        *sources, destination = arguments.operands
        for word in sources:
            call.touch(MOVE, word, recursive=True, cwd=line.folder)
        call.touch(WRITE, destination, cwd=line.folder)


def _restore(call: Call, line: GitLine) -> None:
    arguments = Arguments(line.args, "-s|--source= -b= -B= -S|--staged -W|--worktree")
    if not arguments.has("--staged") or arguments.has("--worktree"):
        for word in arguments.operands[arguments.separator or 0 :]:
            if (
                line.verb == "restore"
                or arguments.separator is not None
                or os.path.isfile(f"{line.folder}/{word}")
            ):
                call.touch(EDIT, word, cwd=line.folder)


def _show(call: Call, line: GitLine) -> None:
    arguments = Arguments(line.args, _SHOWS_CONTENT)
    if arguments.has(*_SUMMARIES) or (line.verb == "log" and not arguments.has("-p", "--patch")):
        return
    searches = line.verb == "grep" and not arguments.has("-e")
    for word in arguments.operands[searches:]:
        if not word.startswith((":!", ":^", ":(")):
            call.touch(READ, word.rpartition(":")[2] or ".", cwd=line.folder)


_HANDLERS = {
    **dict.fromkeys(("rev-parse", "branch", "symbolic-ref"), _facts),
    **dict.fromkeys(("clone", "init", "worktree"), _makes_folder),
    **dict.fromkeys(("checkout", "restore"), _restore),
    **dict.fromkeys(("show", "diff", "log", "blame", "cat-file", "grep"), _show),
    "rm": _remove,
    "mv": _move,
}
