"""Reads many short commands at once, for doctor. One shfmt process parses hundreds of them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ..limits import CannotJudge
from .calls import Call
from .reader import new_reading
from .state import State
from .syntax import Parse, descendants
from .walker import Walker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .syntax import Node

    Trees = dict[str, tuple[list[Node], int]]  # each with the byte offset at which its text began

_OPEN, _CLOSE = "{\n", "\n:\n}\n"
_ROUNDS = 3  # levels of `sh -c`


def _parse_all(texts: list[str]) -> Trees:
    """A text that does not parse has no statements."""
    starts, position = [], 0
    for text in texts:
        starts.append(position)
        position += len((_OPEN + text + _CLOSE).encode("utf-8", "replace"))
    with suppress(CannotJudge, RecursionError):
        blocks = (
            Parse("".join(_OPEN + text + _CLOSE for text in texts), "bash").statements()
            if texts
            else []
        )
        if [block["Pos"]["Offset"] for block in blocks] == starts:
            return {
                text: (block["Cmd"].get("Stmts", []), start + len(_OPEN))
                for text, block, start in zip(texts, blocks, starts, strict=True)
            }
    if len(texts) == 1:
        return {texts[0]: ([], 0)}
    return _parse_all(texts[: len(texts) // 2]) | _parse_all(texts[len(texts) // 2 :])


class _Surveyor(Walker):
    """Notes the texts that it lacks a tree for, and does not enter scripts on disk."""

    trees: Trees
    lacking: set[str]

    def parse(self, text: str) -> list[Node]:
        if self.on_disk:
            return []
        if text not in self.trees:
            self.lacking.add(text)
        return self.trees.get(text, ([], 0))[0]


def _walk(text: str, state: State, trees: Trees) -> _Surveyor:
    walker = _Surveyor(new_reading(), "bash")
    walker.trees, walker.lacking = trees, set()
    with suppress(CannotJudge, RecursionError, OSError):
        walker.shell(lambda: walker.block(walker.parse(text), [state]))
    return walker


def _may_nest(text: str) -> bool:
    return "sh " in text or "eval" in text


def survey(texts: list[str], cwd: str, variables: dict[str, str]) -> Iterator[list[Call]]:
    """The calls of each text, valid until the next ones are taken."""
    state = State.start(cwd).set(variables, export=True)
    trees = _parse_all(list(dict.fromkeys(texts)))
    unfinished = [text for text in trees if _may_nest(text)]
    for _ in range(_ROUNDS):
        lacking = {text: _walk(text, state, trees).lacking for text in unfinished}
        trees |= _parse_all(sorted(set().union(*lacking.values())))
        unfinished = [text for text, inner in lacking.items() if any(map(_may_nest, inner))]
    return (_walk(text, state, trees).reading.calls for text in texts)


def with_quotes(texts: list[str], variable: str) -> list[str]:
    """Each text with double quotes around the variable wherever it would be split."""
    trees, quoted = _parse_all(list(dict.fromkeys(texts))), []
    for text in texts:
        (statements, start), source = trees[text], text.encode("utf-8", "surrogatepass")
        words = [
            word
            for node in descendants(statements)
            if node.get("Type") == "CallExpr"
            for word in node.get("Args", [])
        ]
        bare = [
            part
            for word in words
            for part in word["Parts"]
            if part.get("Param", {}).get("Value") == variable
        ]
        for first, last in sorted(
            ((p["Pos"]["Offset"] - start, p["End"]["Offset"] - start) for p in bare), reverse=True
        ):
            source = source[:first] + b'"' + source[first:last] + b'"' + source[last:]
        quoted.append(source.decode("utf-8", "surrogatepass"))
    return quoted
