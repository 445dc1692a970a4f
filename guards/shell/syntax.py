"""From shell text to shfmt's syntax tree."""

from __future__ import annotations

import os

from .. import limits, places
from ..limits import CannotJudge
from ..process import Child
from ..startup import parse_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Node = dict[str, Any]

_SIGNS_OF_CONTENT = (b"\n", b">", b"<<", b"write")  # in one word, such as the text of `sh -c`


def login_dialect() -> str:
    """The agent's commands run in the user's shell."""
    return "zsh" if os.environ.get("SHELL", "").endswith("zsh") else "bash"


class Parse:
    """shfmt starts at once and works while the caller imports the rest of the reader."""

    def __init__(self, text: str, dialect: str) -> None:
        limits.enforce(len(text), limits.TEXT_BYTES, "bytes of shell text")
        if "\0" in text:
            raise CannotJudge("the command holds a NUL byte", "core.unparsed")
        self.source = text.encode("utf-8", "replace")
        self.dialect = dialect
        self.child = self._start(dialect)

    def _start(self, dialect: str) -> Child:
        argv = [places.programs["shfmt"], "--to-json", "-ln", dialect]
        return Child(argv, {"GOMAXPROCS": "1"}, self.source, errors=True)

    def statements(self) -> list[Node]:
        code, output = self.child.finish()
        complaint = output
        if code == 1:
            code, output = self._start("bash" if self.dialect == "zsh" else "zsh").finish()
        if code == 1 and (b"${(" in self.source or b"${." in self.source):
            self.source = _without_foreign_expansions(self.source)
            code, output = self._start("bash").finish()
        if code == 1:
            where = complaint.decode("utf-8", "replace").partition("\n")[0]
            raise CannotJudge(f"the shell text does not parse at {where}", "core.unparsed")
        if code:
            raise CannotJudge(f"shfmt gave up (exit {code}); the text may be nested too deeply")
        statements: list[Node] = parse_json(output.decode()).get("Stmts", [])
        return statements


def _without_foreign_expansions(source: bytes) -> bytes:
    """A script for several shells, such as `activate`, has zsh's `${(…)}` and ksh's `${.…}`.

    Each becomes an unknown variable of the same length.
    """
    import re

    foreign = rb"(?<=\$\{)[(.][^}$`]*(?=\})"
    return re.sub(foreign, lambda match: b"_" * len(match[0]), source)


def descendants(node: Any) -> Iterator[Node]:
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += reversed(node)
        elif isinstance(node, dict) and "Offset" not in node:
            yield node
            pending += reversed(node.values())


def is_plain(statements: list[Node]) -> bool:
    """Only commands with literal words, in lists and pipes: nothing is assigned or computed."""
    return all(
        node.get("Type", "Lit") in ("CallExpr", "BinaryCmd", "Lit", "SglQuoted", "DblQuoted")
        and node.keys().isdisjoint(("Assigns", "Background", "Disown"))
        for node in descendants(statements)
    )


def without_content(command: str, statements: list[Node]) -> str:
    """The command with `…` for whatever may be the content of a file."""
    source = command.encode("utf-8", "replace")

    def text_of(word: Node) -> bytes:
        return source[word["Pos"]["Offset"] : word["End"]["Offset"]]

    writes = any(sign in source for sign in (b">", b"tee", b"-i"))
    hidden: list[Node] = []
    for node in descendants(statements):
        if "Hdoc" in node or node.get("Op") == "<<<":
            hidden.append(node.get("Hdoc") or node["Word"])
        elif node.get("Type") == "CallExpr" and "Args" in node:
            program, *words = node["Args"]
            data = {b"echo": words, b"printf": words, b"sed": words[:-1]}
            hidden += data.get(text_of(program), []) if writes else []
            hidden += [
                word for word in words if any(sign in text_of(word) for sign in _SIGNS_OF_CONTENT)
            ]
    kept, position = [], 0
    for start, end in sorted((node["Pos"]["Offset"], node["End"]["Offset"]) for node in hidden):
        if start >= position:
            kept += [source[position:start], "…".encode()]
        position = max(position, end)
    return b"".join([*kept, source[position:]]).decode("utf-8", "replace")
