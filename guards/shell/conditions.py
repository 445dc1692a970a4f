"""`test` and `[[ ]]`, where the answer is certain. None means that it could go either way."""

from __future__ import annotations

import os

from .globs import matches
from .state import either
from .unknown import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .calls import Call
    from .disk import Disk
    from .state import Flow, State
    from .syntax import Node
    from .walker import Walker
    from .words import Expander

# The signs of `left - right` for which each operator holds.
_ORDERINGS = {"-eq": (0,), "-ne": (-1, 1), "-lt": (-1,), "-le": (-1, 0), "-gt": (1,), "-ge": (0, 1)}
_FILE_TESTS = {"-e": os.path.exists, "-f": os.path.isfile, "-d": os.path.isdir}


def _flow(answer: bool | None, state: State) -> Flow:
    if answer is None:
        return either(state)
    return ([state], []) if answer else ([], [state])


def _unary(operator: str, operand: str, state: State, disk: Disk) -> bool | None:
    if not is_known(operand):
        return None
    if operator in ("-n", "-z"):
        return bool(operand) == (operator == "-n")
    if operator in _FILE_TESTS and operand:
        # A file that is missing now may have been made by then, by any earlier program.
        path = disk.locate(state.cwd, operand)
        return True if _FILE_TESTS[operator](path) and not disk.is_removed(path) else None
    return None


def _binary(left: str, operator: str, right: str) -> bool | None:
    if not is_known(left + right):
        return None
    if operator in ("=", "==", "!="):
        return (left == right) != (operator == "!=")
    if operator in _ORDERINGS and left.isdecimal() and right.isdecimal():
        return (int(left) > int(right)) - (int(left) < int(right)) in _ORDERINGS[operator]
    return None


def _negate(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


def test(walker: Walker, call: Call, state: State) -> Flow:
    words = call.args[:-1] if call.program == "[" else call.args
    negated = len(words) > 1 and words[0] == "!"
    words = words[negated:]
    answer = None
    if len(words) == 3:
        answer = _binary(*words)
    elif len(words) in (1, 2):
        answer = _unary(words[0] if len(words) == 2 else "-n", words[-1], state, walker.disk)
    return _flow(_negate(answer) if negated else answer, state)


def double_brackets(expander: Expander, node: Node) -> Flow:
    answer = _evaluate(expander, node["X"])
    return _flow(answer, expander.state)


def _evaluate(expander: Expander, node: Node) -> bool | None:
    kind, operator = node["Type"], node.get("Op", "-n")
    if kind == "ParenTest":
        return _evaluate(expander, node["X"])
    if operator == "!":
        return _negate(_evaluate(expander, node["X"]))
    if operator in ("&&", "||"):
        answers = {_evaluate(expander, node["X"]), _evaluate(expander, node["Y"])}
        decisive = bool(operator == "||")
        if decisive in answers:
            return decisive
        return None if None in answers else not decisive
    left = expander.text(node.get("X", node))
    if kind != "BinaryTest":
        return _unary(operator, left, expander.state, expander.walker.disk)
    right = expander.pattern(node["Y"])
    if operator in ("=", "==", "!=") and is_known(left + right):
        exact = all(part["Type"] != "ExtGlob" for part in node["Y"]["Parts"])
        return matches(left, right) != (operator == "!=") if exact else None
    return _binary(left, operator, right)
