"""Python, JavaScript and other interpreters: where their code comes from."""

from __future__ import annotations

from ..startup import load
from .calls import RUN
from .commands import run, run_inside
from .options import Arguments
from .unknown import is_known, is_open

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .calls import Call
    from .state import State
    from .walker import Walker

_JAVASCRIPT = (
    "-e|--eval= -p|-pe|--print= -r|--require= --import= --loader= --env-file= --input-type= --cwd="
)
OPTIONS = {
    "python": "-c|--eval= -m|--module= -W= -X=",
    "ruby": "-e|--eval= -I= -r=",
    "perl": "-e|-E|--eval= -I= -M= -i?",
    "php": "-r|--eval= -d=",
}
_LANGUAGES = {
    "python": "inline_python",
    **dict.fromkeys(("node", "bun", "deno", "tsx"), "inline_javascript"),
}


def follow(walker: Walker, call: Call, state: State) -> None:
    args = call.args
    if call.program == "python":  # Whatever follows -m or -c belongs to the code.
        cut = next(
            (
                i + 2
                for i, word in enumerate(args)
                if word[:2] != "--" and word[:1] == "-" and word[-1] in "mc"
            ),
            len(args),
        )
        args = [*args[:cut], "--", *args[cut:]] if cut < len(args) else args
    elif call.program == "deno":
        args = {"eval": ["-e"], "run": []}.get("".join(args[:1]), ["--help"]) + args[1:]
    arguments = Arguments(args, OPTIONS.get(call.program, _JAVASCRIPT), in_order=True)
    if arguments.has("--help", "--version", "--check"):
        return
    if arguments.has("--module"):
        run_inside(walker, call, [arguments.get("--module"), *arguments.operands], state)
    elif arguments.has("--eval", "--print"):
        code = arguments.get("--eval") or f"console.log({arguments.get('--print')})"
        run_code(walker, call, call.program, code, state, arguments.operands)
    elif arguments.first in ("", "-", "/dev/stdin"):
        run_code(walker, call, call.program, call.stdin, state, arguments.operands[1:])
    elif (access := call.touch(RUN, arguments.first)).content:  # Written by this command.
        run_code(walker, call, call.program, access.content, state, arguments.operands[1:])


def run_code(
    walker: Walker, call: Call, program: str, code: str, state: State, args: list[str] | None = None
) -> None:
    """Reads what the code does to files and commands as the shell commands that would do it."""
    if not is_known(code):
        code = load("shell.scripts").code_of(code)
        if is_open(code):
            call.unknown_code = code
    if not code or program not in _LANGUAGES:
        return
    with walker.nested(program, stdin=""):
        for action in load("shell." + _LANGUAGES[program]).actions(code, state, args or []):
            if isinstance(action, str):
                load("shell.scripts").run_shell(walker, call, action, state, ["sh"])
            elif action[0] == "cd":
                state = state.enter(walker.disk.locate(state.cwd, action[1] + "/"))
            else:
                with walker.within(stdin=call.output if action[0] == ">" else ""):
                    run(walker, action, state)
    call.followed = False
