"""Compound commands: groups, conditions, loops and declarations."""

from __future__ import annotations

import os

from ..startup import load
from .commands import assignment
from .globs import matches
from .state import ARGUMENTS, State, blur, either, likeliest, succeeds
from .unknown import ANY, BELOW, NAME, is_known, is_open, mark
from .walker import each
from .words import Expander, lookup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .state import Flow
    from .syntax import Node
    from .walker import Walker

    Handler = Callable[[Walker, Node, list[State]], Flow]

_MOST_NUMBERS = 10
_MOST_ITEMS = 1000


def _block(walker: Walker, node: Node, states: list[State]) -> Flow:
    with walker.nested():
        return walker.block(node.get("Stmts", []), states)


def _subshell(walker: Walker, node: Node, state: State) -> Flow:
    walker.subshell(node.get("Stmts", []), state)
    return either(state)


def _prefixed(walker: Walker, node: Node, states: list[State]) -> Flow:
    return walker.statement(node["Stmt"], states) if "Stmt" in node else (states, [])


def _coprocess(walker: Walker, node: Node, state: State) -> Flow:
    walker.subshell([node["Stmt"]], state)
    return either(state)


def _if(walker: Walker, node: Node, states: list[State]) -> Flow:
    ok: list[State] = []
    failed: list[State] = []
    while node and states:
        taken, states = walker.choose(walker.block(node.get("Cond", []), states))
        then_ok, then_failed = walker.block(node.get("Then", []), taken)
        ok, failed, node = ok + then_ok, failed + then_failed, node.get("Else", {})
    return ok + states, failed


def _case(walker: Walker, node: Node, state: State) -> Flow:
    expander = Expander(walker, state)
    subject = expander.text(node["Word"])
    literal = all(part["Type"] == "Lit" for part in node["Word"]["Parts"]) and not walker.on_disk
    unmatched = [expander.state]
    falling: list[State] = []
    done: list[State] = []
    for item in node.get("Items", []):
        patterns = [expander.pattern(word) for word in item["Patterns"]]
        entering = unmatched
        if "*" in patterns:
            unmatched = []
        elif not is_known(subject + "".join(patterns)):
            walker.forks += 1
        elif any(matches(subject, pattern) for pattern in patterns):
            unmatched = []
        else:
            entering = []
        if item.get("Op") in (";;&", ";|"):
            unmatched = unmatched or entering
        entering = entering + falling or ([state.doubted()] if literal else [])
        ok, failed = walker.block(item.get("Stmts", []), entering)
        falling = ok + failed if item.get("Op", ";;") != ";;" else []
        done += ok + failed
    return done + unmatched, done


def _iterate(
    walker: Walker, body: list[Node], states: list[State], broken: list[State]
) -> list[State]:
    continued: list[State] = []
    with walker.nested(jumps=walker.jumps | {"break": broken, "continue": continued}):
        ok, failed = walker.block(body, states)
    return likeliest(ok + failed + continued)


def _repeat(
    walker: Walker, condition: list[Node], body: list[Node], states: list[State], until: bool
) -> Flow:
    """A loop of unknown length: two exact rounds, then rounds in which what changes is unknown."""
    left: list[State] = []
    seen: list[State] = []
    for round_number in range(6):
        states = [s for s in states if not any(s.values == other.values for other in seen)]
        if not states:
            break
        if round_number >= 2:
            states = [blur(states + seen)]
        seen += states
        ok, failed = walker.block(condition, states) if condition else (states, states)
        entering, leaving = (failed, ok) if until else (ok, failed)
        left += leaving
        states = _iterate(walker, body, entering, left)
    walker.forks += 1
    return left + states, left


def _while(walker: Walker, node: Node, states: list[State]) -> Flow:
    condition, body = node.get("Cond", []), node.get("Do", [])
    first = condition[0].get("Cmd", {}) if condition else {}
    while first.get("Type") == "BinaryCmd":
        first = first["X"].get("Cmd", {})
    reads = (
        first.get("Type") == "CallExpr"
        and "Args" in first
        and first["Args"][0]["Parts"][0].get("Value") == "read"
    )
    if not (reads and walker.stdin) or node.get("Until"):
        return _repeat(walker, condition, body, states, bool(node.get("Until")))
    broken: list[State] = []
    lines = walker.resolve(walker.stdin).replace("\0", "\n").splitlines()
    for line in _summarised(lines) or [mark(NAME, "$REPLY")]:
        with walker.within(stdin=line + "\n"):
            entering, _ = walker.block(condition, states)
        with walker.within(stdin=""):
            if is_known(line):
                states = _iterate(walker, body, entering, broken)
            else:
                states = likeliest(states + _repeat(walker, [], body, entering, False)[0])
    return states + broken, states + broken


def _summarised(items: list[str]) -> list[str]:
    if len(items) > _MOST_NUMBERS and all(item.isdigit() for item in items):
        return [mark(NAME, "$((…))")]
    if len(items) <= _MOST_ITEMS:
        return items
    text = "".join(items)
    if is_open(text) or ".." in text:
        return [mark(ANY, "…")]
    folders = {os.path.dirname(item) for item in items}
    return [os.path.join(folder, mark(BELOW, "…")) for folder in sorted(folders)]


def _for(walker: Walker, node: Node, state: State) -> Flow:
    loop, body = node["Loop"], node.get("Do", [])
    expander = Expander(walker, state)
    if loop["Type"] == "CStyleLoop":
        expander.arithmetic(loop)
        return _repeat(walker, [], body, [expander.state], False)
    items = (
        expander.fields(loop.get("Items", [])) if "InPos" in loop else list(state.array(ARGUMENTS))
    )
    name = loop["Name"]["Value"]
    states = [expander.state]
    broken: list[State] = []
    for item in _summarised(items):
        entering = [state.set({name: item}) for state in states]
        if is_known(item):
            states = _iterate(walker, body, entering, broken)
        else:  # One unknown may stand for any number of items.
            states = likeliest(_repeat(walker, [], body, entering, False)[0])
    return states + broken, states + broken


def _function(walker: Walker, node: Node, state: State) -> Flow:
    key = str(id(node))
    walker.functions[key] = node["Body"]
    names = node.get("Names") or ([node["Name"]] if "Name" in node else [])
    if not names:  # zsh runs a function without a name at once.
        return walker.statement(node["Body"], [state])
    return succeeds(state.set({name["Value"] + "()": key for name in names}))


def _declare(walker: Walker, node: Node, state: State) -> Flow:
    variant = node["Variant"]["Value"]
    expander = Expander(walker, state)
    flags, names, changes = "", [], {}
    for item in node.get("Args", []):
        if not item.get("Naked"):
            changes.update(assignment(expander, item))
            continue
        for word in [item["Name"]["Value"]] if "Name" in item else expander.fields([item["Value"]]):
            name, equals, value = word.partition("=")
            if word.startswith(("-", "+")):
                flags += word
            elif equals:
                changes[name] = value
            else:
                names.append(name)
    state = expander.state
    if "f" in flags.lower():
        return succeeds(state.set({f"export {name}()": "on" for name in names}))
    if "p" in flags or not (names or changes):
        walker.emit(walker.record([variant, "-p", *names], state).output, state)
        return succeeds(state)
    export = variant == "export" or "x" in flags
    if variant in ("local", "declare", "typeset") and "g" not in flags:
        walker.locals += [*names, *changes]
        changes.update({name: None for name in names if variant == "local"})
    if "n" in flags or "i" in flags or "A" in flags:  # A reference, a number or a map.
        changes = {name: mark(NAME if "i" in flags else ANY, f"${name}") for name in changes}
    exported = {
        f"export {name}": "on" for name in names if export and lookup(state, name) is not None
    }
    return succeeds(state.set(changes, export=export).set(exported))


def _arithmetic(walker: Walker, node: Node, state: State) -> Flow:
    expander = Expander(walker, state)
    for expression in node.get("Exprs", [node]):
        expander.arithmetic(expression)
    return either(expander.state)


def _test(walker: Walker, node: Node, state: State) -> Flow:
    flow: Flow = load("shell.conditions").double_brackets(Expander(walker, state), node)
    return flow


def _per_state(handler: Callable[[Walker, Node, State], Flow]) -> Handler:
    return lambda walker, node, states: each(states, lambda state: handler(walker, node, state))


HANDLERS: dict[str, Handler] = {
    "Block": _block,
    "IfClause": _if,
    "WhileClause": _while,
    "TimeClause": _prefixed,
    "Subshell": _per_state(_subshell),
    "CoprocClause": _per_state(_coprocess),
    "CaseClause": _per_state(_case),
    "ForClause": _per_state(_for),
    "FuncDecl": _per_state(_function),
    "DeclClause": _per_state(_declare),
    "ArithmCmd": _per_state(_arithmetic),
    "LetClause": _per_state(_arithmetic),
    "TestClause": _per_state(_test),
}
