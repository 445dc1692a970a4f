"""What a call prints, where that can be known. Asked only when the output is used."""

from __future__ import annotations

import os

from .. import limits
from ..paths import read_text
from ..sensitive import is_secret_file
from ..startup import load
from .calls import READ
from .listing import Listing
from .options import Arguments
from .printing import echo, printf
from .unknown import BELOW, NAME, OUTPUT, is_known, is_open, listing_in, mark, replace, unknowns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .calls import Call


def resolve(text: str, *, read_files: bool = False) -> str:
    """Files that were on disk before are read only for text that is about to be run."""
    values = {}
    for unknown in unknowns(text):
        if unknown.kind == OUTPUT and unknown.call:
            output = _output(unknown.call, read_files)
            if output is not None:
                values[unknown] = output
    text = replace(text, values)
    limits.enforce(len(text), limits.TEXT_BYTES, "bytes of output")
    return text


def _output(call: Call, read_files: bool) -> str | None:
    if call.known_output is not None:
        return call.known_output
    if call.program in ("cat", "<", "tee"):
        return _concatenated(call, read_files)
    model = _MODELS.get(call.program)
    return model(call) if model else None


def _concatenated(call: Call, read_files: bool) -> str | None:
    if call.program == "cat" and Arguments(call.args).options:
        return None
    files = [access for access in call.files if access.kind == READ]
    texts = [] if files else [call.stdin]
    for access in files:
        if is_secret_file(access.path) or is_secret_file(access.target):
            return None
        if access.content or access.word.startswith("/dev/fd/"):
            texts.append(access.content)
        elif read_files and os.path.lexists(access.target):
            texts.append(call.disk.text(access.target))
        else:
            return None
    return resolve("".join(texts), read_files=read_files)


def _lines(lines: list[str]) -> str:
    return "".join(line + "\n" for line in lines)


def _name(call: Call) -> str:
    """One word that is no path."""
    return mark(NAME, f"$({call.program})", call.output) + "\n"


def _pwd(call: Call) -> str:
    return (call.disk.locate(call.cwd, ".") if "-P" in call.args else call.cwd) + "\n"


def _which(call: Call) -> str | None:
    operands = Arguments(call.args).operands
    return f"/usr/bin/{operands[0]}\n" if len(operands) == 1 and "/" not in operands[0] else None


def _dirname(call: Call) -> str | None:
    path = Arguments(call.args).first
    folder, name = os.path.split(path.rstrip("/") or "/")
    if is_open(name):
        return None
    if any(unknown.kind == BELOW for unknown in unknowns(name)):
        return os.path.join(folder, mark(BELOW, "…")) + "\n"
    return (folder or ".") + "\n"


def _basename(call: Call) -> str:
    path, *suffix = Arguments(call.args, "-s=").operands or [""]
    name = os.path.basename(path.rstrip("/"))
    return name.removesuffix("".join(suffix[:1])) + "\n" if is_known(name) else _name(call)


def _realpath(call: Call) -> str | None:
    arguments = Arguments(call.args, "--relative-to= --relative-base=")
    if arguments.has("--relative-to") or (call.program == "readlink" and not arguments.options):
        return None
    return _lines(
        [call.disk.follow(call.disk.locate(call.cwd, word)) for word in arguments.operands]
    )


def _seq(call: Call) -> str | None:
    if len(call.args) not in (1, 2) or not all(word.isdecimal() for word in call.args):
        return _name(call)
    numbers = range(int(call.args[0]) if call.args[1:] else 1, int(call.args[-1]) + 1)
    return (
        _lines([str(number) for number in numbers])
        if numbers.stop - numbers.start <= 10
        else _name(call)
    )


def _ls(call: Call) -> str | None:
    arguments = Arguments(call.args, "-a|--all -A|--almost-all -d|--directory")
    if arguments.has("-l", "-R", "-s", "-i"):
        return None
    lines = []
    for word in arguments.operands or ["."]:
        folder = call.disk.locate(call.cwd, word + "/")
        if arguments.has("--directory") or (word != "." and not call.disk.is_folder(folder)):
            exists = not is_known(word) or call.disk.exists(folder)
            lines.append(word if exists else os.path.join(os.path.dirname(word), mark(BELOW, "…")))
        elif is_open(folder):
            return None
        else:
            call.disk.listed.add(folder)
            hidden = arguments.has("--all", "--almost-all")
            lines += [name for name in call.disk.names(folder) if hidden or name[0] != "."]
    return _lines(lines) or mark(BELOW, "$(ls …)") + "\n"


def _input_lines(call: Call) -> list[str] | None:
    text = resolve(call.stdin).replace("\0", "\n")
    return None if call.files or not text or is_open(text) else text.splitlines()


def _reordered(call: Call) -> str | None:
    lines = _input_lines(call)
    return None if lines is None or "-c" in call.args else _lines(lines)


def _some_lines(call: Call) -> str | None:
    lines = _input_lines(call)
    if lines is None or "-c" in call.args:
        return None
    if len(lines) == 1 or not is_known("".join(lines)):
        return _lines(lines)
    if not call.stdin.isascii() and all(
        u.call and u.call.program == "ls" for u in unknowns(call.stdin)
    ):
        return _lines(
            sorted({os.path.join(os.path.dirname(line), mark(BELOW, "…")) for line in lines})
        )
    return None


def _translated(call: Call) -> str | None:
    lines = _input_lines(call)
    return _lines(lines) if lines and call.args == ["\\n", "\\0"] else None


def _searched(call: Call) -> str | None:
    search = load("shell.search").Search(call)
    if search.arguments.has("--count"):
        return _name(call)
    if search.lists_files:
        return _lines([_matching_files(call, word) for word in search.paths])
    lines = _input_lines(call)
    if lines is None or not search.prints_lines or search.arguments.has("--only-matching", "-n"):
        return None
    kept = search.select([line for line in lines if is_known(line)])
    for line in lines:
        if listing := listing_in(line):
            kept.append(_narrowed(line, listing, search.select if search.is_known else None))
        elif not is_known(line):
            kept.append(line)
    return _lines(kept) or mark(BELOW, "$(grep …)") + "\n"


def _narrowed(line: str, listing: Listing, select: Callable[[list[str]], list[str]] | None) -> str:
    def selects(path: str) -> bool:
        printed = line.replace(listing.mark, os.path.relpath(path, listing.root))
        return listing.selects(path) and bool(select and select([printed]))

    return line.replace(listing.mark, Listing(listing.root, selects).mark)


def _matching_files(call: Call, word: str) -> str:
    search = load("shell.search").Search(call)
    root = call.disk.locate(call.cwd, word + "/")
    if not search.recursive or os.path.isfile(root):
        return word

    def selects(path: str) -> bool:
        if not os.path.isfile(path) or not load("shell.search_scope").visits(search, root, path):
            return False
        return bool(search.is_known and search.select(read_text(path).splitlines()))

    return os.path.join(word, Listing(root, selects).mark)


def _git(call: Call) -> str | None:
    line = load("shell.gitline").GitLine(call)
    if line.verb == "ls-files" or "--name-only" in line.args:
        return mark(BELOW, f"$(git {line.verb} …)") + "\n"
    return (
        _name(call)
        if line.verb in ("rev-parse", "rev-list", "describe") and "--short" in line.args
        else None
    )


_MODELS: dict[str, Callable[[Call], str | None]] = {
    "echo": lambda call: echo(call.args),
    "printf": lambda call: printf(call.args),
    "pwd": _pwd,
    "dirname": _dirname,
    "basename": _basename,
    "seq": _seq,
    "ls": _ls,
    "tr": _translated,
    "git": _git,
    **dict.fromkeys(("find", "fd"), lambda call: load("shell.find").output(call)),
    **dict.fromkeys(("which", "command", "type", "whence"), _which),
    **dict.fromkeys(("realpath", "readlink"), _realpath),
    **dict.fromkeys(("sort", "uniq", "tac"), _reordered),
    **dict.fromkeys(("head", "tail"), _some_lines),
    **dict.fromkeys(("grep", "egrep", "fgrep", "rg"), _searched),
    **dict.fromkeys(("date", "whoami", "id", "uname", "hostname", "uuidgen", "nproc", "wc"), _name),
    **dict.fromkeys(
        (":", "true", "mkdir", "rm", "touch", "chmod", "sleep", "cp", "mv"), lambda call: ""
    ),
}
