"""Shell text that is run: nested shells, `eval`, and scripts that are executed or sourced."""

from __future__ import annotations

import os

from .. import places
from ..limits import CannotJudge
from ..paths import checkout_of, within
from ..sensitive import is_secret_file
from ..startup import load
from .calls import RUN, program_name
from .options import Arguments
from .state import ARGUMENTS, either
from .unknown import SECRET, is_known, is_open, mark, producers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .calls import Access, Call
    from .state import Flow, State
    from .walker import Walker

SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash", "fish")
_OPTIONS = "-o= -O= --rcfile= --init-file="
STDIN_PATHS = ("-", "/dev/stdin", "/dev/fd/0")
# Programs whose output is made to be evaluated, and only sets up the shell.
_SHELL_SETUP = frozenset(
    "ssh-agent brew direnv pyenv rbenv nodenv goenv jenv fnm mise asdf conda mamba micromamba "
    "opam starship zoxide dircolors minikube docker-machine luarocks keychain".split()
)
_SYSTEM_FOLDERS = ("/bin/", "/sbin/", "/usr/", "/opt/homebrew/", "/nix/store/", "/etc/")


def note_unknown_code(call: Call, text: str) -> None:
    """Unless it is known to do no more than set variables."""
    makers = list(producers(text))
    sets_up = bool(makers) and all(
        maker.program in _SHELL_SETUP or maker.args[:1] == ["completion"] for maker in makers
    )
    if not sets_up and not _secret_files(text):
        call.unknown_code = text


def _secret_files(text: str) -> list[str]:
    accesses = (access for maker in producers(text) for access in maker.files)
    return [access.target for access in accesses if is_secret_file(access.target)]


def code_of(text: str) -> str:
    """Text that is about to be run, with the files that went into it read."""
    return text if is_known(text) else str(load("shell.outputs").resolve(text, read_files=True))


def run_text(
    walker: Walker, call: Call, text: str, state: State, label: str = "", *, on_disk: bool = False
) -> Flow:
    call.followed = True
    with walker.nested(label or call.program, on_disk=walker.on_disk or on_disk):
        try:
            statements = walker.parse(code_of(text))
        except CannotJudge as error:
            if error.rule != "core.unparsed":
                raise
            if walker.on_disk and _ends_early(walker, text, state):
                return [], []
            if is_known(text) or not walker.on_disk:
                walker.reading.gaps.append(CannotJudge(f"{error}, in {walker.via[-1]}", error.rule))
            return either(state)
        return walker.block(statements, [state])


def _ends_early(walker: Walker, text: str, state: State) -> bool:
    """Whether the shell never reaches the part that it could not parse.

    Such is a Python script whose first lines `exec` its interpreter, as pip writes them.
    """
    lines = text.split("\n")
    words = ("".join(line.replace("'", "").split()[:1]) for line in lines)
    end = next((number for number, word in enumerate(words, 1) if word in ("exec", "exit")), 0)
    try:
        head = walker.parse("\n".join(lines[:end]))
    except CannotJudge:
        return False
    return walker.block(head, [state]) == ([], [])


def run_shell(
    walker: Walker,
    call: Call,
    text: str,
    state: State,
    argv: list[str],
    *,
    on_disk: bool = False,
    dialect: str = "bash",
) -> None:
    """A new shell process runs the text, with `argv` as `$0`, `$1` and so on."""
    child = state.for_child(argv[0], argv[1:])
    with walker.within(dialect=dialect):
        walker.shell(lambda: run_text(walker, call, text, child, argv[0], on_disk=on_disk))


def script_text(call: Call, access: Access) -> tuple[str, bool]:
    """The script, and whether it was on disk before the command."""
    if access.target in call.disk.written:
        return code_of(access.content), False
    return call.disk.text(access.target), True


def follow(walker: Walker, call: Call, state: State) -> None:
    words = ["-" + word[1:] if word in ("+o", "+e", "+x", "+u") else word for word in call.args]
    arguments = Arguments(words, _OPTIONS, in_order=True)
    if arguments.has("-n", "--help", "--version"):
        return
    operands = arguments.operands
    dialect = "zsh" if call.program == "zsh" else "bash"
    if arguments.has("-c"):
        run_shell(
            walker, call, arguments.first, state, operands[1:] or [call.program], dialect=dialect
        )
    elif not operands or arguments.has("-s") or operands[0] in STDIN_PATHS:
        rest = operands if arguments.has("-s") else operands[1:]
        with walker.within(stdin=""):
            run_shell(walker, call, call.stdin, state, [call.program, *rest], dialect=dialect)
    else:
        text, on_disk = script_text(call, call.touch(RUN, operands[0]))
        run_shell(walker, call, text, state, operands, on_disk=on_disk, dialect=dialect)


def follow_file(walker: Walker, call: Call, state: State) -> None:
    """A program given by its path may be a script."""
    access = call.touch(RUN, call.argv[0])
    written = access.target in walker.disk.written
    if not written and (_is_installed(call, access) or not _is_shell_script(access.target)):
        return
    text, on_disk = script_text(call, access)
    first_line = text.partition("\n")[0].split() if text.startswith("#!") else ["sh"]
    words = [word for word in first_line if not word.startswith("-") and "=" not in word]
    names = [name for word in words if (name := program_name(word.lstrip("#!"))) not in ("", "env")]
    interpreter = names[0] if names else "sh"
    if interpreter in SHELLS and "\0" not in text:
        dialect = "zsh" if interpreter == "zsh" else "bash"
        run_shell(walker, call, text, state, call.argv, on_disk=on_disk, dialect=dialect)
    elif written:
        load("shell.interpreters").run_code(walker, call, interpreter, text, state)


def _is_installed(call: Call, access: Access, *more_places: str) -> bool:
    """Software of the machine's, and not a script of the project's or of this command's."""
    if access.content or not access.path.startswith((*_SYSTEM_FOLDERS, *more_places)):
        return False
    checkout = checkout_of(call.cwd)
    return not (checkout and within(access.path, checkout))


def _is_shell_script(path: str) -> bool:
    if "/node_modules/" in path or not os.access(path, os.R_OK) or os.path.isdir(path):
        return False
    if not os.path.isfile(path):
        return True  # A FIFO, say: reading it is refused.
    with open(path, "rb") as file:
        head = file.read(256)
    return b"\0" not in head and (not head.startswith(b"#!") or b"sh" in head.partition(b"\n")[0])


def evaluate(walker: Walker, call: Call, state: State) -> Flow:
    text = " ".join(call.args[call.args[:1] == ["--"] :])
    for path in _secret_files(text):
        state = _load_secrets(walker, path, state)
    return run_text(walker, call, text, state)


def source(walker: Walker, call: Call, state: State) -> Flow:
    if not call.args:
        return either(state)
    word, *arguments = call.args
    if word in STDIN_PATHS:
        return run_text(walker, call, call.stdin, state)
    access = call.touch(RUN, word)
    if is_secret_file(access.path) or is_secret_file(access.target):
        return either(_load_secrets(walker, access.target, state))
    dotfiles = os.path.realpath(places.home()) + "/."  # such as ~/.zshrc or ~/.nvm/nvm.sh
    if is_open(access.target) or _is_installed(call, access, dotfiles):
        return either(state)
    text, on_disk = script_text(call, access)
    changes = {"BASH_SOURCE": word} | ({ARGUMENTS: tuple(arguments)} if arguments else {})
    returned: list[State] = []
    with walker.within(jumps=walker.jumps | {"return": returned}):
        ok, failed = run_text(walker, call, text, state.set(changes), word, on_disk=on_disk)
    after = [each.restore(state, changes) for each in ok + failed + returned] or [state]
    return after, after


def _load_secrets(walker: Walker, path: str, state: State) -> State:
    lines = (line.strip().removeprefix("export ") for line in walker.disk.text(path).splitlines())
    names = (line.partition("=")[0].strip() for line in lines if "=" in line)
    return state.set({name: mark(SECRET, f"${name}") for name in names if name.isidentifier()})
