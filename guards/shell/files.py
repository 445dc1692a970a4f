"""What each program does to the files that it names."""

from __future__ import annotations

import os

from ..startup import load
from .calls import CHMOD, CREATE, DELETE, EDIT, READ, WRITE, Call
from .options import Arguments
from .unknown import NAME, is_open, mark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# program: what it does to every operand, and its options
SIMPLE = {
    **dict.fromkeys(
        "cat < tac nl less more bat most od xxd hexdump hd strings base64 base32 rev uniq paste "
        "column fold fmt pr expand unexpand comm join diff sdiff colordiff diff3 delta zcat bzcat "
        "xzcat zless iconv shuf view plutil json.tool".split(),
        (READ, ""),
    ),
    "head": (READ, "~ -n|--lines= -c|--bytes="),
    "tail": (READ, "~ -n|--lines= -c|--bytes= -s|--sleep-interval= --pid= --max-unchanged-stats="),
    "cut": (
        READ,
        "~ -b|--bytes= -c|--characters= -d|--delimiter= -f|--fields= --output-delimiter=",
    ),
    "sort": (READ, "-k|--key= -t|--field-separator= -o|--output= -S|--buffer-size= -T="),
    "rm": (DELETE, "~ -r|-R|--recursive -f|--force --interactive? --preserve-root?"),
    "rmdir": (DELETE, "~ -p|--parents"),
    "unlink": (DELETE, ""),
    "shred": (DELETE, "~ -n|--iterations= -s|--size= --random-source="),
    **dict.fromkeys(("rimraf", "trash", "trash-put", "del-cli"), (DELETE, "")),
    **dict.fromkeys("vi vim nvim nano ed ex emacs dos2unix unix2dos".split(), (EDIT, "-c= --cmd=")),
    "truncate": (EDIT, "~ -s|--size= -r|--reference="),
    "mkdir": (CREATE, "~ -m|--mode="),
    "touch": (CREATE, "~ -d|--date= -r|--reference= -t= --time="),
    **dict.fromkeys(
        ("chmod", "chown", "chgrp", "chattr"), (CHMOD, "~ -R|--recursive --reference= --from=")
    ),
}
SED_OPTIONS = (
    "~ -e|--expression= -f|--file= -l|--line-length= -i|--in-place? -r|-E|--regexp-extended "
    "-n|--silent|--quiet"
)
AWK_OPTIONS = "-F|--field-separator= -v|--assign= -f|--file= -e|--expression= -i|--include="
JQ_OPTIONS = (
    "--arg== --argjson== --slurpfile== --rawfile== --indent= -f|--from-file|--file= -i|--in-place"
)
# These take a program first, unless an option gives it, and files after it.
SCRIPTED = {
    "sed": SED_OPTIONS,
    "awk": AWK_OPTIONS,
    "jq": JQ_OPTIONS,
    "yq": JQ_OPTIONS,
    "perl": "-e|-E|--expression= -i|--in-place? -I= -M=",
    "ruby": "-e|--expression= -i|--in-place? -I= -r=",
}
_ELSEWHERE = {
    **dict.fromkeys(("grep", "egrep", "fgrep", "zgrep", "rgrep", "rg", "ag", "ack"), "search"),
    **dict.fromkeys(
        "cp mv ln install rsync scp dd tar zip 7z gzip bzip2 xz zstd gpg curl wget http openssl "
        "aws gsutil docker unzip".split(),
        "transfers",
    ),
    "git": "gitline",
    "gh": "transfers",
}


def note(call: Call) -> None:
    """Fill in `call.files`, and let the disk know."""
    if call.program in _HANDLERS:
        _HANDLERS[call.program](call)
    elif call.program in _ELSEWHERE:
        load("shell." + _ELSEWHERE[call.program]).note_files(call)


def write(call: Call, word: str, content: str, *, append: bool = False) -> None:
    if word in ("/dev/null", "-"):
        return
    access = call.touch(WRITE, word)
    access.content = content
    if append:
        content = (
            content_of(call, access.target) + content
            if call.disk.exists(access.target)
            else content
        )
    call.disk.add_file(access.target, content)


def content_of(call: Call, path: str) -> str:
    """Text that stands for what the file holds at this point."""
    reader = Call(["<", path], call.state, "", call.disk)
    reader.touch(READ, path)
    return reader.output


def _simple(call: Call) -> None:
    kind, table = SIMPLE[call.program]
    arguments = Arguments(call.args, table)
    if arguments.has("--help", "--version", "--dry-run"):
        return
    operands = arguments.operands
    if kind == CHMOD and not arguments.has("--reference", "-x", "-r", "-w"):
        operands = operands[1:]
    thorough = call.program in ("rimraf", "trash", "trash-put", "del-cli")
    for word in operands:
        if word in ("", "/dev/stdin") or (word == "-" and kind == READ):
            continue
        recursive, force = arguments.has("--recursive"), arguments.has("--force")
        access = call.touch(kind, word, recursive=recursive or thorough, force=force or thorough)
        if call.program == "shred":
            access.path = access.target  # It overwrites what a symlink points to.
        if kind == DELETE:
            call.disk.removed.add(access.path)
        elif call.program == "mkdir":
            call.disk.add_folder(access.path)
        elif kind == CREATE and not call.disk.exists(access.target):
            call.disk.add_file(access.target, "")
    if call.program == "sort" and arguments.has("--output"):
        write(call, arguments.get("--output"), call.output)


def script_and_files(call: Call) -> tuple[Arguments, list[str], list[str]]:
    arguments = Arguments(call.args, SCRIPTED[call.program])
    operands = arguments.operands
    if arguments.has("--expression", "--file"):
        return arguments, arguments.all("--expression"), operands
    if operands[:1] in ([""], ["eval"], ["e"]):  # BSD's `sed -i ''`, and `yq eval`
        operands = operands[1:]
    return arguments, operands[:1], operands[1:]


def _scripted(call: Call) -> None:
    arguments, scripts, words = script_and_files(call)
    if call.program in ("perl", "ruby") and not arguments.has("-n", "-p"):
        return
    in_place = arguments.has("--in-place") or arguments.get("--include") == "inplace"
    for word in words:
        if word not in ("", "-"):
            access = call.touch(EDIT if in_place else READ, word)
            if in_place:
                access.content = "\n".join(scripts)
    for word in arguments.all("--rawfile", "--slurpfile"):
        call.touch(READ, word)


def _redirect(call: Call) -> None:
    write(call, call.args[0], call.stdin, append=call.program == ">>")


def _tee(call: Call) -> None:
    arguments = Arguments(call.args, "~ -a|--append")
    for word in arguments.operands:
        write(call, word, call.stdin, append=arguments.has("--append"))


def _mktemp(call: Call) -> None:
    arguments = Arguments(call.args, "~ -d|--directory -p= --tmpdir? --suffix=")
    template = arguments.first or "tmp.XXX"
    temp = call.state.text("TMPDIR") or call.state.inherited("TMPDIR") or "/tmp"
    if not arguments.first or arguments.has("-t", "-p", "--tmpdir"):
        template = os.path.join(arguments.get("-p", "--tmpdir") or temp, template)
    head, _, tail = template.rpartition("XXX") if "XXX" in template else (template, "", "")
    word = head.rstrip("X") + mark(NAME, "XXXXXX", call.output) + tail + arguments.get("--suffix")
    call.known_output = word + "\n"
    path = call.touch(CREATE, word).path
    if arguments.has("--directory"):
        call.disk.add_folder(path)
    elif not is_open(path):
        call.disk.add_file(path, "")


def _new_project(call: Call) -> None:
    """`cargo new NAME` and its like make a folder that a later `cd` finds."""
    operands = Arguments(call.args).operands
    if call.program == "venv" or operands[:1] in (["new"], ["init"], ["create"], ["venv"]):
        for word in operands[call.program != "venv" :]:
            call.disk.add_folder(call.disk.locate(call.cwd, word))


_HANDLERS: dict[str, Callable[[Call], None]] = {
    **dict.fromkeys(SIMPLE, _simple),
    **dict.fromkeys(SCRIPTED, _scripted),
    **dict.fromkeys((">", ">>"), _redirect),
    **dict.fromkeys(("tee", "sponge"), _tee),
    **dict.fromkeys(
        ("cargo", "uv", "poetry", "rails", "venv", "npm", "pnpm", "yarn"), _new_project
    ),
    "mktemp": _mktemp,
}
