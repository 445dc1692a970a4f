"""The builtins that change the shell's own state."""

from __future__ import annotations

import os

from ..startup import load
from .commands import run
from .options import Arguments
from .state import ARGUMENTS, either, succeeds
from .unknown import ANY, is_known, is_open, mark
from .words import variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .calls import Call
    from .state import Flow, State, Value
    from .walker import Walker

    Handler = Callable[[Walker, Call, State], Flow]

_LONG_FLAGS = {"errexit": "e", "nounset": "u", "allexport": "a"}
_STACK = "DIRSTACK"


def _change_folder(
    walker: Walker, word: str, state: State, after: State, physical: bool = False
) -> Flow:
    path = word if word.startswith("/") or is_open(word[:1]) else f"{state.cwd}/{word}"
    if is_open(path):
        return either(after.enter(path))  # Unknown covers the old folder too.
    real = walker.disk.locate(state.cwd, word + "/.")
    folder = real if physical else "/" + os.path.normpath(path).lstrip("/")
    real = walker.disk.locate("/", folder + "/")
    if (
        walker.disk.is_folder(real)
        or state.values.get("-e")
        or not is_known(real)
        or _may_appear(walker, real)
    ):
        return [after.enter(folder)], [state.doubted()]
    return [after.enter(folder).doubted()], [state]


def _may_appear(walker: Walker, folder: str) -> bool:
    """Below a folder that this command fills, such as a clone, anything may exist."""
    return any(
        folder.startswith(made + "/") and not os.path.exists(made) for made in walker.disk.folders
    )


def _cd(walker: Walker, call: Call, state: State) -> Flow:
    arguments = Arguments(call.args)
    word = arguments.first if arguments.operands else variable(state, "HOME")
    word = variable(state, "OLDPWD") if word == "-" else word or "."
    return _change_folder(walker, word, state, state, arguments.has("-P"))


def _pushd(walker: Walker, call: Call, state: State) -> Flow:
    stack, word = state.array(_STACK), Arguments(call.args).first
    if not word and stack:
        word, stack = stack[0], stack[1:]
    if not word or word.startswith("+"):
        word = mark(ANY, "$PWD")
    return _change_folder(walker, word, state, state.set({_STACK: (state.cwd, *stack)}))


def _popd(walker: Walker, call: Call, state: State) -> Flow:
    stack = state.array(_STACK)
    return succeeds(state.set({_STACK: stack[1:]}).enter(stack[0])) if stack else either(state)


def _jump(walker: Walker, call: Call, state: State) -> Flow:
    if call.program not in walker.jumps:
        return either(state)
    walker.jumps[call.program].append(state)
    if call.program == "continue" and call.args:
        walker.jumps["break"].append(state)  # `continue 2` leaves this loop.
    return [], []


def _set(walker: Walker, call: Call, state: State) -> Flow:
    if not call.args:
        walker.emit(call.output, state)
    changes: dict[str, Value] = {}
    words = call.args[::-1]
    while words and words[-1].startswith(("-", "+")) and words[-1] != "--":
        sign, *letters = list(words.pop())
        if "o" in letters and words:
            letters.append(_LONG_FLAGS.get(words.pop(), "o"))
        changes.update({f"-{letter}": "on" if sign == "-" else None for letter in letters})
    if words:
        changes[ARGUMENTS] = tuple(words[::-1][words[-1] == "--" :])
    return succeeds(state.set(changes))


def _shopt(walker: Walker, call: Call, state: State) -> Flow:
    setting = "on" if "-s" in call.args else None
    return succeeds(state.set({"-dotglob": setting} if "dotglob" in call.args else {}))


def _unset(walker: Walker, call: Call, state: State) -> Flow:
    arguments = Arguments(call.args)
    suffix = "()" if arguments.has("-f") else ""
    return succeeds(
        state.set(
            {name + suffix: None for name in arguments.operands if name.isidentifier() or suffix}
        )
    )


def _shift(walker: Walker, call: Call, state: State) -> Flow:
    count, arguments = "".join(call.args) or "1", state.values[ARGUMENTS]
    if count.isdecimal() and isinstance(arguments, tuple):
        if int(count) > len(arguments) and is_known("".join(arguments)):
            return [state.doubted()], [state]
        return succeeds(state.set({ARGUMENTS: arguments[int(count) :]}))
    return succeeds(state.set({ARGUMENTS: mark(ANY, "$@", "".join(arguments or ""))}))


def _read(walker: Walker, call: Call, state: State) -> Flow:
    arguments = Arguments(call.args, "-a= -d= -i= -n= -N= -p= -t= -u=")
    names = arguments.operands or ["REPLY"]
    lines = walker.resolve(call.stdin).splitlines()
    # Which of several lines comes next is not tracked; a `while read` loop hands them over singly.
    line = lines[0] if len(lines) == 1 else mark(ANY, f"${names[0]}", call.stdin)
    separators = state.text("IFS")
    if arguments.has("-a", "-n", "-N") or (len(names) > 1 and is_open(line)):
        values = {name: mark(ANY, f"${name}", line) for name in names + arguments.all("-a")}
        if separators == "=":
            values[names[0]] = walker.names_only(line, state)
        return either(state.set(values))
    separator = None if separators.isspace() else separators[:1] or "\0"
    fields = (line if separator else line.strip()).split(separator, len(names) - 1) + [""] * len(
        names
    )
    return either(state.set(dict(zip(names, fields, strict=False))))


def _mapfile(walker: Walker, call: Call, state: State) -> Flow:
    name = Arguments(call.args, "-d= -n= -O= -s= -u= -C= -c=").first or "MAPFILE"
    lines = walker.resolve(call.stdin or mark(ANY, f"${name}")).replace("\0", "\n").splitlines()
    return succeeds(state.set({name: tuple(lines)}))


def _getopts(walker: Walker, call: Call, state: State) -> Flow:
    names = [*call.args[1:2], "OPTARG", "OPTIND"]
    if not any(word.startswith("-") or not is_known(word) for word in state.array(ARGUMENTS)):
        return [], [state]
    return either(state.set({name: mark(ANY, f"${name}") for name in names}))


def _printf(walker: Walker, call: Call, state: State) -> Flow:
    text = load("shell.printing").printf(call.args[2:]).partition("\0")[0]
    return succeeds(state.set(dict.fromkeys(call.args[1:2], text)))


def _trap(walker: Walker, call: Call, state: State) -> Flow:
    operands = Arguments(call.args, in_order=True).operands
    trap = "".join(operands[:1]), walker.on_disk
    if len(operands) > 1 and trap[0] not in ("-", "") and trap not in walker.traps:
        walker.traps.append(trap)
    return succeeds(state)


def _alias(walker: Walker, call: Call, state: State) -> Flow:
    for name, equals, text in (word.partition("=") for word in call.args):
        if equals and text.split()[:1] != [name]:
            definition = walker.parse(f'f() {{ {text} "$@"\n}}')[0]["Cmd"]
            walker.functions[text] = definition["Body"]
            state = state.set({name + "()": text})
    return succeeds(state)


def _command(walker: Walker, call: Call, state: State) -> Flow:
    arguments = Arguments(call.args, "-a=", in_order=True)
    if arguments.has("-v", "-V"):
        walker.emit(call.output, state)
    elif arguments.operands:
        call.followed = True
        with walker.nested():
            flow = run(walker, arguments.operands, state)
        if call.program != "exec" or not walker.on_disk:
            return flow
        walker.jumps["exit"].append(state)
        return [], []
    return either(state)


def _elsewhere(module: str, name: str) -> Handler:
    return lambda walker, call, state: getattr(load(module), name)(walker, call, state)


HANDLERS: dict[str, Handler] = {
    "cd": _cd,
    "pushd": _pushd,
    "popd": _popd,
    "set": _set,
    "shopt": _shopt,
    "unset": _unset,
    "shift": _shift,
    "read": _read,
    "getopts": _getopts,
    "printf": _printf,
    "trap": _trap,
    "alias": _alias,
    "false": lambda walker, call, state: ([state.doubted()], [state]),
    "eval": _elsewhere("shell.scripts", "evaluate"),
    **dict.fromkeys(("source", "."), _elsewhere("shell.scripts", "source")),
    **dict.fromkeys(("test", "["), _elsewhere("shell.conditions", "test")),
    **dict.fromkeys(("mapfile", "readarray"), _mapfile),
    **dict.fromkeys(("command", "builtin", "exec"), _command),
    **dict.fromkeys(("exit", "return", "break", "continue"), _jump),
}
