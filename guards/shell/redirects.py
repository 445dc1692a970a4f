"""Redirects. Reading a file is recorded as the call `< FILE`, and writing one as `> FILE`."""

from __future__ import annotations

from .walker import joined
from .words import Expander

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .state import Flow, State
    from .syntax import Node
    from .walker import Sink, Walker

_DEVICES = {"/dev/stdout": "1", "/dev/stderr": "2", "/dev/fd/1": "1", "/dev/fd/2": "2"}


def apply(walker: Walker, statement: Node, state: State) -> Flow:
    expander = Expander(walker, state)
    stdin = walker.stdin
    sinks = {"1": walker.stdout, "2": walker.stderr}
    files: list[tuple[str, str, Sink]] = []
    for redirect in statement["Redirs"]:
        operator = redirect["Op"]
        if operator in ("<<", "<<-"):
            stdin = expander.heredoc(redirect)
        elif operator == "<<<":
            stdin = expander.text(redirect["Word"]) + "\n"
        elif operator == "<&":
            expander.text(redirect["Word"])
        elif operator in ("<", "<>"):
            words = expander.fields([redirect["Word"]])
            walker.site = statement
            stdin = "" if words == ["/dev/null"] else walker.record(["<", *words], state, "").output
        else:
            number = redirect.get("N", {}).get("Value", "1")
            for word in expander.fields([redirect["Word"]]):
                sink: Sink = []
                duplicate = operator == ">&" and (word.isdigit() or word == "-")
                if duplicate or word in _DEVICES or word == "/dev/tty":
                    sink = sinks.get(_DEVICES.get(word, word), walker.terminal)
                elif word != "/dev/null":
                    files.append((">>" if ">>" in operator else ">", word, sink))
                sinks[number] = sink
                if operator.startswith("&") or (operator == ">&" and not duplicate):
                    sinks["2"] = sink

    with walker.within(stdin=stdin, stdout=sinks["1"], stderr=sinks["2"]):
        if "Cmd" not in statement:
            walker.emit(stdin, state)  # $(<file)
        walker.site = statement
        flow = walker.command(statement.get("Cmd"), [expander.state])
    for operator, word, sink in files:
        walker.site = statement
        if word in walker.consumers:
            walker.subshell(walker.consumers[word], state, stdin=joined(sink))
        else:
            walker.record([operator, word], state, joined(sink))
    return flow
