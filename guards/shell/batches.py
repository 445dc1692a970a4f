"""`xargs` and `parallel`: a command run on items from the input."""

from __future__ import annotations

import os

from .commands import run_inside
from .options import Arguments
from .scripts import run_shell
from .unknown import ANY, mark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .calls import Call
    from .state import State
    from .walker import Walker

XARGS_OPTIONS = (
    "~ -a|--arg-file= -d|--delimiter= -E= -e|--eof? -I= -i|--replace? -J= -L= -l|--max-lines? "
    "-n|--max-args= -P|--max-procs= -s|--max-chars= -R= -S= --process-slot-var= -0|--null"
)
PARALLEL_OPTIONS = (
    "-a|--arg-file= -d|--delimiter= -I= -j|--jobs= -P|--max-procs= -n|--max-args= -N= -L= "
    "-S|--sshlogin= -C|--colsep= --halt= --joblog= --timeout= --delay= --results= --retries="
)


def follow(walker: Walker, call: Call, state: State) -> None:
    table, handler = (
        (XARGS_OPTIONS, _xargs) if call.program == "xargs" else (PARALLEL_OPTIONS, _parallel)
    )
    arguments = Arguments(call.args, table, in_order=True)
    if arguments.has("--help", "--version", "--dry-run", "--sshlogin"):
        return
    text = call.stdin or mark(ANY, "$(standard input)")
    if arguments.has("--arg-file"):
        text = walker.record(["<", arguments.get("--arg-file")], state, "").output
    with walker.within(stdin=""):
        handler(walker, call, arguments, walker.resolve(text).replace("\0", "\n"), state)


def _xargs(walker: Walker, call: Call, arguments: Arguments, text: str, state: State) -> None:
    argv = arguments.operands or ["echo"]
    delimiter = arguments.get("--delimiter").replace("\\n", "\n")
    if arguments.has("-I", "-J", "--replace"):
        slot = arguments.get("-I", "-J", "--replace") or "{}"
        for line in text.splitlines() or [slot]:
            run_inside(walker, call, [word.replace(slot, line.strip()) for word in argv], state)
        return
    if delimiter or arguments.has("--null"):
        items = [item for item in text.rstrip("\n").split(delimiter or "\n") if item]
    else:
        items = _unquoted(text)
    size = arguments.get("--max-args")
    step = int(size) if size.isdecimal() and int(size) else len(items) or 1
    for start in range(0, len(items) or 1, step):
        run_inside(walker, call, argv + items[start : start + step], state)


def _unquoted(text: str) -> list[str]:
    if not any(char in text for char in "'\"\\"):
        return text.split()
    import shlex

    try:
        return shlex.split(text)
    except ValueError:
        return text.split()  # xargs stops at the open quote, after running what came before.


def _parallel(walker: Walker, call: Call, arguments: Arguments, text: str, state: State) -> None:
    from shlex import quote

    words = arguments.operands
    end = next((i for i, word in enumerate(words) if word.startswith(":::")), len(words))
    items = [word for word in words[end:] if not word.startswith(":::")] or text.splitlines()
    if "::::" in words:
        items = [mark(ANY, "$(parallel …)")]
    template, slot = " ".join(words[:end]), arguments.get("-I") or "{}"
    for item in items:
        forms = {
            slot: item,
            "{1}": item,
            "{.}": os.path.splitext(item)[0],
            "{/}": os.path.basename(item),
            "{//}": os.path.dirname(item),
        }
        script = template
        for form, value in forms.items():
            script = script.replace(form, quote(value))
        if script == template:
            script = f"{template} {quote(item)}" if template else item
        run_shell(walker, call, script, state, ["parallel"])
