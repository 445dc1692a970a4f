"""Follows the structure of a command along every path that it could take. Runs nothing."""

from __future__ import annotations

from .. import limits
from ..startup import load
from . import commands
from .calls import Call, Reading
from .state import either, likeliest
from .syntax import Parse
from .unknown import ANY, NAME, is_known, mark
from .words import Expander

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .state import Flow, State
    from .syntax import Node

    Sink = list[tuple[int, str]]  # output, with the doubt of the path that printed it


class Within:
    """Sets some of the walker's attributes for the length of a `with` block."""

    def __init__(self, walker: Walker, changes: dict[str, Any]) -> None:
        self.attributes = vars(walker)
        self.changes = changes

    def __enter__(self) -> None:
        self.before = {name: self.attributes[name] for name in self.changes}
        self.attributes.update(self.changes)

    def __exit__(self, *_: object) -> None:
        self.attributes.update(self.before)


class Walker:
    def __init__(self, reading: Reading, dialect: str) -> None:
        self.reading = reading
        self.disk = reading.disk
        self.dialect = dialect
        self.stdin = ""
        self.terminal: Sink = []
        self.stdout = self.stderr = self.terminal
        self.via: tuple[str, ...] = ()
        self.depth = 0
        self.on_disk = self.guessed = False
        self.site: Node = {}  # the statement being read
        self.jumps: dict[str, list[State]] = {}  # the states that left by exit, return, break…
        self.locals: list[str] = []
        self.traps: list[tuple[str, bool]] = []  # each with whether it was on disk
        self.functions: dict[str, Node] = {}
        self.consumers: dict[str, list[Node]] = {}  # >(…), by its path
        self.last_argument = mark(ANY, "$_")
        self.steps = self.expanded = 0
        self.forks = 0  # how often a real choice was made, so that output is not certain
        self._trees: dict[tuple[str, str], list[Node]] = {}
        self._recorded: dict[object, Call] = {}

    def within(self, **changes: Any) -> Within:
        return Within(self, changes)

    def nested(self, label: str = "", **changes: Any) -> Within:
        limits.enforce(self.depth + 1, limits.NESTING, "levels of nesting")
        via = (*self.via, label) if label else self.via
        return self.within(depth=self.depth + 1, via=via, **changes)

    def parse(self, text: str) -> list[Node]:
        key = text, self.dialect
        if key not in self._trees:
            self._trees[key] = Parse(*key).statements()
        return self._trees[key]

    def record(self, argv: list[str], state: State, stdin: str | None = None) -> Call:
        """Add a call to the list, once however many paths lead to it."""
        stdin = self.stdin if stdin is None else stdin
        key = id(self.site), tuple(argv), state.cwd, stdin, self.via, self.guessed
        call = self._recorded.get(key)
        if call is None:
            call = self._recorded[key] = Call(argv, state, stdin, self.disk)
            call.via, call.on_disk, call.guessed = self.via, self.on_disk, self.guessed
            self.reading.calls.append(call)
            commands.note_files(call)
        return call

    def emit(self, text: str, state: State) -> None:
        self.stdout.append((state.doubt, text))

    def resolve(self, text: str) -> str:
        """Work out whatever output in this text can be known."""
        return text if is_known(text) else str(load("shell.outputs").resolve(text))

    def names_only(self, text: str, state: State) -> str:
        """What comes before the `=` in each line."""
        return self.record(["cut", "-d=", "-f1"], state, text).output

    def shell(self, body: Callable[[], Flow]) -> Flow:
        """Run `body` as a process of its own, which `exit` and its traps end."""
        exited: list[State] = []
        with self.within(jumps={"exit": exited}, traps=[], locals=[]):
            ok, failed = body()
            for trap, on_disk in self.traps:  # A trap may set another.
                with self.nested("trap", on_disk=on_disk):
                    self.block(self.parse(trap), ok + failed or exited.copy())
        return ok + exited, failed + exited

    def subshell(self, statements: list[Node], state: State, **changes: Any) -> Flow:
        with self.nested(**changes):
            return self.shell(lambda: self.block(statements, [state]))

    def capture(self, statements: list[Node], state: State) -> str:
        output: Sink = []
        forks = self.forks
        self.subshell(statements, state, stdout=output)
        least = min((doubt for doubt, _ in output), default=0)
        text = "".join(text for doubt, text in output if doubt == least)
        if self.forks != forks:
            return mark(ANY, "$(…)", text)
        return self.resolve(text).rstrip("\n").replace("\0", "")

    def substitute_process(self, node: Node, state: State) -> str:
        path = "/dev/fd/" + mark(NAME, "63", str(id(node)))
        if node["Op"] == ">(":
            self.consumers[path] = node.get("Stmts", [])
            self.subshell(self.consumers[path], state, stdin="")
        else:
            output: Sink = []
            self.subshell(node.get("Stmts", []), state, stdout=output)
            self.disk.written[path] = joined(output)
        return path

    def block(self, statements: list[Node], states: list[State]) -> Flow:
        flow: Flow = states, []
        for statement in statements:
            flow = self.statement(statement, flow[0] + flow[1])
        return flow

    def statement(self, node: Node, states: list[State]) -> Flow:
        states = likeliest(states)
        if not states:
            return [], []
        self.steps += len(states)
        limits.enforce(self.steps, limits.STATEMENTS, "statements to follow")
        if node.keys().isdisjoint(("Background", "Disown")):
            ok, failed = self._redirected(node, states)
        else:
            self.shell(lambda: self._redirected(node, states))
            ok = failed = states
        return (failed, ok) if node.get("Negated") else (ok, failed)

    def _redirected(self, node: Node, states: list[State]) -> Flow:
        self.site = node
        if "Redirs" in node:
            return each(states, lambda state: load("shell.redirects").apply(self, node, state))
        return self.command(node.get("Cmd"), states)

    def command(self, node: Node | None, states: list[State]) -> Flow:
        if node is None:
            return states, []
        kind = node["Type"]
        if kind == "CallExpr":
            return each(states, lambda state: commands.simple(self, node, Expander(self, state)))
        if kind == "BinaryCmd" and node["Op"] in ("&&", "||"):
            return self._and_or(node, states)
        if kind == "BinaryCmd":
            return each(states, lambda state: self._pipeline(node, state))
        flow: Flow = load("shell.compound").HANDLERS[kind](self, node, states)
        return flow

    def choose(self, flow: Flow) -> Flow:
        """Note that what follows depends on this outcome."""
        ok, failed = flow
        if ok and failed and min(s.doubt for s in ok) == min(s.doubt for s in failed):
            self.forks += 1
        return flow

    def _and_or(self, node: Node, states: list[State]) -> Flow:
        first, rest = _chain(node, ("&&", "||"))
        ok, failed = self.statement(first, states)
        for operator, statement in rest:
            self.choose((ok, failed))
            then_ok, then_failed = self.statement(statement, ok if operator == "&&" else failed)
            if operator == "&&":
                ok, failed = then_ok, likeliest(failed + then_failed)
            else:
                ok, failed = likeliest(ok + then_ok), then_failed
        return ok, failed

    def _pipeline(self, node: Node, state: State) -> Flow:
        statement, rest = _chain(node, ("|", "|&"))
        stdin = self.stdin
        for operator, following in rest:
            pipe: Sink = []
            stderr = pipe if operator == "|&" else self.stderr
            self.subshell([statement], state, stdin=stdin, stdout=pipe, stderr=stderr)
            statement, stdin = following, joined(pipe)
        if self.dialect == "zsh":  # Its last command runs in the current shell.
            with self.within(stdin=stdin):
                return self.statement(statement, [state])
        self.subshell([statement], state, stdin=stdin)
        return either(state)


def _chain(node: Node, operators: tuple[str, ...]) -> tuple[Node, list[tuple[str, Node]]]:
    """The first statement of `a && b && c`, and each later one with its operator."""
    rest = [(node["Op"], node["Y"])]
    first = node["X"]
    while first.get("Cmd", {}).get("Op") in operators and first.keys().isdisjoint(
        ("Negated", "Redirs")
    ):
        rest.append((first["Cmd"]["Op"], first["Cmd"]["Y"]))
        first = first["Cmd"]["X"]
    return first, rest[::-1]


def each(states: list[State], step: Callable[[State], Flow]) -> Flow:
    flows = [step(state) for state in states]
    return [s for ok, _ in flows for s in ok], [s for _, failed in flows for s in failed]


def joined(sink: Sink) -> str:
    return "".join(text for _, text in sink)
