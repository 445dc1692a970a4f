"""The reader's result: a flat list of what would happen."""

from __future__ import annotations

from .unknown import OUTPUT, mark, show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..limits import CannotJudge
    from .disk import Disk
    from .state import State
    from .syntax import Node

READ = "read"  # the content goes to the call's output
SEARCH = "search"  # lines from the files below a folder go to the call's output
COPY = "copy"  # the content goes to another local file
SEND = "send"  # the content goes into an archive or off the machine
WRITE = "write"
EDIT = "edit"  # changed in place, in a way that is not known
CREATE = "create"  # a folder or an empty file
MOVE = "move"
DELETE = "delete"
CHMOD = "chmod"
RUN = "run"  # run as code
CHANGES = (WRITE, EDIT, MOVE, DELETE)

PRINTERS = ("echo", "printf", "print")
_SAME_PROGRAM = {
    "grm": "rm", "gfind": "find", "gsed": "sed", "gawk": "awk", "mawk": "awk", "ggrep": "grep",
    "gxargs": "xargs", "gtimeout": "timeout", "nodejs": "node", "fdfind": "fd", "batcat": "bat",
    "pypy": "python", "py": "python",
}  # fmt: skip


def program_name(word: str) -> str:
    """`/usr/bin/python3.12` is `python`, and `mkfs.ext4` is `mkfs`."""
    name = word.rpartition("/")[2].lower().removeprefix("=").removesuffix(".exe")
    if name.startswith(("python", "pip", "pypy")):
        name = name.rstrip("0123456789.")
    elif name.startswith(("mkfs.", "newfs_")):
        name = "mkfs"
    return _SAME_PROGRAM.get(name, name)


class Access:
    """One thing that a call does to one path."""

    __slots__ = ("content", "force", "kind", "path", "recursive", "target", "word")

    def __init__(
        self, kind: str, word: str, path: str, target: str, recursive: bool, force: bool
    ) -> None:
        self.kind = kind
        self.word = word  # as the program received it
        self.path = path  # absolute, with every symlink resolved but the last
        self.target = target  # with the last one resolved too
        self.recursive = recursive
        self.force = force
        self.content = ""  # what is written; or, of what is read, the part this command wrote


class Call:
    """One program, builtin or redirect that would run. Its strings may hold marks."""

    def __init__(self, argv: list[str], state: State, stdin: str, disk: Disk) -> None:
        self.argv = argv
        self.program = program_name(argv[0])
        self.args = argv[1:]
        self.state = state
        self.cwd = state.cwd
        self.stdin = stdin
        self.disk = disk
        self.output = mark(OUTPUT, f"$({show(self.program)[:40]} …)", call=self)
        self.known_output: str | None = None
        self.files: list[Access] = []
        self.via: tuple[str, ...] = ()  # the wrappers, shells and scripts that it runs inside
        self.on_disk = False  # part of a script that was there before this command
        self.guessed = False  # the program is unknown, and its arguments suggest this one
        self.followed = False  # what it runs is in the list too
        self.unknown_code = ""  # text that it runs and that could not be read

    def touch(
        self, kind: str, word: str, *, recursive: bool = False, force: bool = False, cwd: str = ""
    ) -> Access:
        path = self.disk.locate(cwd or self.cwd, word)
        access = Access(kind, word, path, self.disk.follow(path), recursive, force)
        if kind in (READ, COPY, SEND, RUN):
            access.content = self.disk.written.get(access.target, "")
        self.files.append(access)
        return access

    def incoming(self) -> str:
        """The text that this call may pass on to its output."""
        if self.program in PRINTERS:
            return " ".join(self.args)
        return self.stdin + "".join(a.content for a in self.files if a.kind != WRITE)

    def wants_help(self) -> bool:
        options = self.args[: self.args.index("--")] if "--" in self.args else self.args
        return "--help" in options


class Reading:
    def __init__(self, disk: Disk) -> None:
        self.calls: list[Call] = []
        self.disk = disk
        self.shown = ""  # what reaches the conversation
        self.tree: list[Node] | None = None  # for `syntax.py` alone
        self.gaps: list[CannotJudge] = []  # why parts of the command were not read
