"""Simple commands: assignments, functions, builtins, and programs that run other programs."""

from __future__ import annotations

from ..sensitive import is_credential_variable
from ..startup import load
from . import files
from .state import ARGUMENTS, either, succeeds
from .unknown import ANY, OUTPUT, SECRET, is_known, is_open, mark, unknowns
from .words import lookup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .calls import Call
    from .state import Flow, State, Value
    from .syntax import Node
    from .walker import Walker
    from .words import Expander


def _by_program(modules: dict[str, str]) -> dict[str, str]:
    return {program: module for module, programs in modules.items() for program in programs.split()}


# Each module has `follow(walker, call, state)`, and is imported only when one of these runs.
FOLLOWERS = _by_program({
    "wrappers": "env sudo doas time timeout nice nohup stdbuf setsid ionice chrt taskset flock "
    "caffeinate chronic unbuffer arch strace watch busybox noglob nocorrect repeat rtk su "
    "uv uvx poetry pdm pipenv hatch rye pixi conda mamba micromamba bundle mise direnv dotenv "
    "cross-env corepack npx pnpx bunx xcrun xvfb-run",
    "batches": "xargs parallel",
    "find": "find fd",
    "scripts": "sh bash zsh dash ksh ash fish",
    "package_scripts": "npm pnpm yarn bun",
    "aliases": "git gh",
    "interpreters": "python node deno tsx ruby perl php",
})  # fmt: skip
_BUILTINS = frozenset(
    "cd pushd popd exit return break continue set unset shift read mapfile readarray getopts "
    "trap eval source . command builtin exec shopt alias false test [".split()
)
# These hardly ever fail, so what follows `||` after them is an unlikely path.
_RELIABLE = frozenset(": true echo printf pwd mktemp mkdir dirname basename".split())
note_files = files.note


def assignment(expander: Expander, node: Node) -> dict[str, Value]:
    name = node["Name"]["Value"]
    old = lookup(expander.state, name)
    before = (old,) if isinstance(old, str) else old or ()
    if "Array" in node:
        elements = node["Array"].get("Elems", [])
        items = tuple(expander.fields([item["Value"] for item in elements if "Value" in item]))
        if any("Index" in item for item in elements):
            return {name: mark(ANY, f"${name}", "".join(items))}
        return {name: before + items if node.get("Append") else items}
    text = expander.text(node.get("Value"))
    if "Index" in node:
        expander.arithmetic(node["Index"])
        return {name: mark(ANY, f"${name}", "".join(before) + text)}
    if node.get("Append"):
        return {name: "".join(before[:1]) + text}
    if len(text) == 1 and is_credential_variable(name) and unknowns(text)[:1] and name.isupper():
        return {
            name: mark(SECRET, f"${name}", text)
            if unknowns(text)[0].kind in (ANY, OUTPUT)
            else text
        }
    return {name: text}


def simple(walker: Walker, node: Node, expander: Expander) -> Flow:
    site = walker.site
    words = node.get("Args", [])
    argv = expander.fields(words)
    state = expander.state
    assigned: list[str] = []
    steps = walker.steps
    for item in node.get("Assigns", []):
        changes = assignment(expander, item)
        expander.state = expander.state.set(changes, export=bool(argv))
        assigned += changes
    walker.site = site
    if not argv:
        return succeeds(expander.state) if walker.steps == steps else either(expander.state)
    first = words[0]["Parts"][0]
    is_pasted = first["Type"] == "Lit" and is_open(first["Value"].rpartition("/")[2])
    if is_pasted or (
        first["Type"] == "CmdSubst" and len(argv) == len(argv[0]) == 1 and is_open(argv[0])
    ):
        # Unknown text stands where a whole command is expected.
        load("shell.scripts").note_unknown_code(walker.record(argv, state), argv[0])
    ok, failed = run(walker, argv, expander.state, functions=True)
    walker.last_argument = argv[-1]
    if not assigned:
        return ok, failed
    assigned += [f"export {name}" for name in assigned]
    return [s.restore(state, assigned) for s in ok], [s.restore(state, assigned) for s in failed]


def run(walker: Walker, argv: list[str], state: State, *, functions: bool = False) -> Flow:
    if functions and (function := state.text(argv[0] + "()")) in walker.functions:
        return _call_function(walker, walker.functions[function], argv, state)
    call = walker.record(argv, state)
    if argv[0] in _BUILTINS or argv[:2] == ["printf", "-v"]:
        flow: Flow = load("shell.builtins").HANDLERS[argv[0]](walker, call, state)
        return flow
    if "/" in argv[0]:
        load("shell.scripts").follow_file(walker, call, state)
    if call.program in FOLLOWERS:
        load("shell." + FOLLOWERS[call.program]).follow(walker, call, state)
    elif not is_known(call.program):
        load("shell.wrappers").guess(walker, call, state)
    if not call.followed:
        walker.emit(call.output, state)
    reliable = call.program in _RELIABLE or call.known_output is not None
    return succeeds(state) if reliable else either(state)


def run_inside(walker: Walker, outer: Call, argv: list[str], state: State) -> None:
    """`outer` starts this program, and prints what it prints."""
    if argv:
        outer.followed = True
        with walker.nested(outer.program):
            walker.shell(lambda: run(walker, argv, state))


def _call_function(walker: Walker, body: Node, argv: list[str], state: State) -> Flow:
    label = argv[0] + "()"
    if walker.on_disk and walker.via.count(label) > 1:
        return either(state)  # Its body has been read twice, and a third time adds nothing certain.
    returned: list[State] = []
    local = [ARGUMENTS]
    with walker.nested(label, jumps=walker.jumps | {"return": returned}, locals=local):
        ok, failed = walker.statement(body, [state.set({ARGUMENTS: tuple(argv[1:])})])
    return (
        [after.restore(state, local) for after in ok + returned],
        [after.restore(state, local) for after in failed + returned],
    )
